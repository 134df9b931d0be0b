// SPDX-License-Identifier: MIT
/* Splitting a scan: whole blocks go to the vector path, the ends to the loops. */
#include <sys/param.h>

#include "path.h"

#define CACHE_LINE 64
/* Loads that straddle cache lines cost more than a short head, from here up. */
#define ALIGN_FROM 1024
/* From here up the output cannot stay in the cache, so it is written past it. */
#define STREAM_FROM (4U << 20)

struct split {
	const struct scan_path *path;
	size_t head, body;
};

static inline struct split split_up(const void *array, size_t size, size_t n)
{
	struct split split = { ptrtag_vector_path(), 0, 0 };

	if (!split.path)
		return split;
	if (n >= ALIGN_FROM)
		split.head = -(uintptr_t)array % CACHE_LINE / size;
	split.body = (n - split.head) & -split.path->block;
	return split;
}

#define FROM(array, i) ((char *)(array) + (i)*size)

/* Compiles the loop for each element size. */
#define EACH(loop, array, i, n, ...)                           \
	(size == 4 ?                                           \
		 loop(*s, FROM(array, i), 4, n, __VA_ARGS__) : \
		 loop(*s, FROM(array, i), sizeof(uintptr_t), n, __VA_ARGS__))

void ptrtag_wrong_scheme_(void)
{
	errno = EINVAL;
}

void ptrtag_histogram_(const struct ptrtag_scheme *s, const void *words,
		       size_t size, size_t n, size_t *counts)
{
	struct split split = split_up(words, size, n);
	size_t done;

	if (ptrtag_histogram_size(*s) > PTRTAG_VECTOR_TAGS_)
		split.body = 0;
	done = split.head + split.body;
	EACH(ptrtag_histogram_each_, words, 0, split.head, counts);
	if (split.body)
		split.path->histogram(s, FROM(words, split.head), size,
				      split.body, counts);
	EACH(ptrtag_histogram_each_, words, done, n - done, counts);
}

double ptrtag_sum_doubles_(const struct ptrtag_scheme *s,
			   const ptrtag_word *words, size_t n)
{
	const struct scan_path *path = ptrtag_vector_path();
	size_t i = path ? n - n % DOUBLE_SUMS : 0;
	double sums[DOUBLE_SUMS] = { 0 };

	if (i)
		path->sum_doubles(s, words, i, sums);
	for (; i < n; i++)
		if (ptrtag_is_double(*s, words[i]))
			sums[i % DOUBLE_SUMS] += ptrtag_double(*s, words[i]);
	for (size_t half = DOUBLE_SUMS / 2; half; half /= 2)
		for (i = 0; i < half; i++)
			sums[i] += sums[i + half];
	return sums[0];
}

struct ptrtag_sum_ ptrtag_sum_ints_(const struct ptrtag_scheme *s,
				    const void *words, size_t size, size_t n)
{
	struct split split = split_up(words, size, n);
	size_t done = split.head + split.body;
	struct ptrtag_sum_ sum = { 0, 0 };

	sum = EACH(ptrtag_sum_ints_each_, words, 0, split.head, sum);
	if (split.body)
		split.path->sum_ints(s, FROM(words, split.head), size,
				     split.body, &sum);
	return EACH(ptrtag_sum_ints_each_, words, done, n - done, sum);
}

size_t ptrtag_pack_array_(const struct ptrtag_scheme *s, const void *pointers,
			  size_t size, size_t n, uintptr_t tag, void *out)
{
	struct split split = split_up(out, size, n);
	size_t done =
		EACH(ptrtag_pack_each_, pointers, 0, split.head, tag, out);

	if (done == split.head && split.body && ptrtag_fits(*s, NULL, tag))
		done += split.path->pack(s, FROM(pointers, done), size,
					 split.body, tag, FROM(out, done));
	return done + EACH(ptrtag_pack_each_, pointers, done, n - done, tag,
			   FROM(out, done));
}

size_t ptrtag_compress_array_(struct ptrtag_space space, void *const *pointers,
			      size_t n, ptrtag_ref *out)
{
	struct split split = split_up(pointers, sizeof(void *), n);
	size_t done = ptrtag_compress_each_(space, pointers, split.head, out);

	if (done == split.head && split.body)
		done += split.path->compress(space, pointers + done, split.body,
					     out + done);
	return done + ptrtag_compress_each_(space, pointers + done, n - done,
					    out + done);
}

void ptrtag_decompress_array_(struct ptrtag_space space, const ptrtag_ref *refs,
			      size_t n, void **out)
{
	struct split split = split_up(out, sizeof(void *), n);
	size_t done = split.head + split.body;

	ptrtag_decompress_each_(space, refs, split.head, out);
	if (split.body)
		split.path->decompress(space, refs + split.head, split.body,
				       out + split.head, n >= STREAM_FROM);
	ptrtag_decompress_each_(space, refs + done, n - done, out + done);
}
