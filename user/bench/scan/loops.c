// SPDX-License-Identifier: MIT
/*
 * Each scan for each layout, as a constant. `make targets` compiles this again
 * with other compilers and flags, as the peer.
 */
#include "scans.h"

#ifndef LOOPS_NAME
#define LOOPS_NAME scan_loops
#endif

struct job {
	struct ptrtag_scheme s;
	bool narrow, branching;
	const struct scan_input *input;
	const void *in;
	void *out;
	size_t n;
};

PTRTAG_BODY ptrtag_word word_at(struct job j, size_t i)
{
	return j.narrow ? ptrtag_widen(((const ptrtag_word32 *)j.in)[i]) :
			  ((const ptrtag_word *)j.in)[i];
}

PTRTAG_BODY void put(struct job j, size_t i, uintptr_t bits)
{
	if (j.narrow)
		((uint32_t *)j.out)[i] = (uint32_t)bits;
	else
		((uintptr_t *)j.out)[i] = bits;
}

PTRTAG_BODY uint64_t sample_of_output(struct job j, size_t n)
{
	j.in = j.out;
	return n ? n + word_at(j, n / 2).bits + word_at(j, n - 1).bits : 0;
}

PTRTAG_BODY uint64_t count_loop(struct job j)
{
	const uint8_t *has = j.input->set.has_;
	size_t found = 0;

	for (size_t i = 0; i < j.n; i++) {
		ptrtag_word w = word_at(j, i);

		if (!j.branching)
			found += ptrtag_in_set(j.s, w, &j.input->set);
		else if (ptrtag_is_ptr(j.s, w))
			found += has[ptrtag_tag(j.s, w)];
	}
	return found;
}

PTRTAG_BODY uint64_t filter_loop(struct job j)
{
	size_t found = 0;

	for (size_t i = 0; i < j.n; i++) {
		ptrtag_word w = word_at(j, i);
		bool wanted = ptrtag_has_tag(j.s, w, WANTED_TAG);

		if (wanted || !j.branching)
			put(j, found, ptrtag_untag_(j.s, w));
		found += wanted;
	}
	return sample_of_output(j, found);
}

PTRTAG_BODY uint64_t weigh(const size_t *counts)
{
	uint64_t total = 0;

	for (size_t tag = 0; tag < 8; tag++)
		total = total * 31 + counts[tag];
	return total;
}

PTRTAG_BODY uint64_t histogram_loop(struct job j)
{
	size_t counts[8] = { 0 };

	for (size_t i = 0; i < j.n; i++)
		if (ptrtag_is_ptr(j.s, word_at(j, i)))
			counts[ptrtag_tag(j.s, word_at(j, i))]++;
	return weigh(counts);
}

PTRTAG_BODY uint64_t sum_field_loop(struct job j)
{
	const char *base = j.input->space.base;
	uint64_t total = 0;

	for (size_t i = 0; i < j.n; i++) {
		ptrtag_word w = word_at(j, i);
		uintptr_t at = ptrtag_untag_(j.s, w);
		const uint64_t *field =
			j.narrow ? (const void *)(base +
						  (at << SCAN_GRANULE_SHIFT)) :
				   (const void *)at;
		bool wanted = ptrtag_has_tag(j.s, w, WANTED_TAG);

		/* Every word here has an object, so the load needs no guard. */
		if (!j.branching)
			total += *field & -(uint64_t)wanted;
		else if (wanted)
			total += *field;
	}
	return total;
}

PTRTAG_BODY uint64_t sum_ints_loop(struct job j)
{
	int64_t total = 0;

	for (size_t i = 0; i < j.n; i++) {
		ptrtag_word w = word_at(j, i);

		if (ptrtag_is_int(j.s, w) &&
		    __builtin_add_overflow(total,
					   j.narrow ? (int32_t)w.bits >> 1 :
						      ptrtag_int(j.s, w),
					   &total))
			return 0;
	}
	return (uint64_t)total;
}

PTRTAG_BODY uint64_t pack_loop(struct job j)
{
	size_t i = 0;

	for (ptrtag_word w;
	     i < j.n &&
	     ptrtag_pack(j.s, (void *)word_at(j, i).bits, WANTED_TAG, &w);
	     i++)
		put(j, i, w.bits);
	return sample_of_output(j, i);
}

PTRTAG_BODY struct ptrtag_space space_of(struct job j)
{
	struct ptrtag_space space = j.input->space;

	space.shift = SCAN_GRANULE_SHIFT;
	return space;
}

PTRTAG_BODY uint64_t compress_loop(struct job j)
{
	const struct ptrtag_space space = space_of(j);
	void *const *pointers = j.in;
	ptrtag_ref *refs = j.out;
	size_t i = 0;

	while (i < j.n && ptrtag_compress(space, pointers[i], &refs[i]))
		i++;
	return sample_of_output(j, i);
}

PTRTAG_BODY uint64_t decompress_loop(struct job j)
{
	const struct ptrtag_space space = space_of(j);
	const ptrtag_ref *refs = j.in;
	void **pointers = j.out;

	for (size_t i = 0; i < j.n; i++)
		pointers[i] = ptrtag_decompress(space, refs[i]);
	j.narrow = false;
	return sample_of_output(j, j.n);
}

#define EITHER(call, ...) \
	(j.narrow ? call##32(j.s, __VA_ARGS__) : call(j.s, __VA_ARGS__))

PTRTAG_BODY uint64_t count_call(struct job j)
{
	return EITHER(ptrtag_count, j.in, j.n, &j.input->set);
}

PTRTAG_BODY uint64_t filter_call(struct job j)
{
	return sample_of_output(j, EITHER(ptrtag_filter, j.in, j.n,
					  &j.input->set, j.out));
}

PTRTAG_BODY uint64_t histogram_call(struct job j)
{
	size_t counts[8] = { 0 };

	EITHER(ptrtag_histogram, j.in, j.n, counts);
	return weigh(counts);
}

PTRTAG_BODY uint64_t sum_field_call(struct job j)
{
	return j.narrow ? ptrtag_sum_field32(j.s, space_of(j), j.in, j.n,
					     &j.input->set, 0) :
			  ptrtag_sum_field(j.s, j.in, j.n, &j.input->set, 0);
}

PTRTAG_BODY uint64_t sum_ints_call(struct job j)
{
	int64_t total;

	return EITHER(ptrtag_sum_ints, j.in, j.n, &total) ? (uint64_t)total : 0;
}

PTRTAG_BODY uint64_t pack_call(struct job j)
{
	return sample_of_output(j, EITHER(ptrtag_pack_array, j.in, j.n,
					  WANTED_TAG, j.out));
}

PTRTAG_BODY uint64_t compress_call(struct job j)
{
	return sample_of_output(j, ptrtag_compress_array(space_of(j), j.in, j.n,
							 j.out));
}

PTRTAG_BODY uint64_t decompress_call(struct job j)
{
	ptrtag_decompress_array(space_of(j), j.in, j.n, j.out);
	j.narrow = false;
	return sample_of_output(j, j.n);
}

static uint64_t just_read(const void *argument)
{
	const struct scan_input *input = argument;
	const uintptr_t *words = input->in;
	uint64_t total = input->read_correction;

	for (size_t i = 0; i < input->n; i++)
		total += words[i];
	return total;
}

/* clang-format off */
#define DEFINE(layout, scan, style, body)                                      \
	static uint64_t body##_##layout##_##style(const void *argument)        \
	{                                                                      \
		const struct scan_input *input = argument;                     \
									       \
		return body((struct job){ scan_scheme(layout, scan),           \
			(layout) == (int)WORD32, (style) == BRANCHING,         \
			input, input->in, input->out, input->n });             \
	}
#define LIST(layout, scan, style, body)                                        \
	[layout][scan][style] = body##_##layout##_##style,

#define TWO(each, layout, scan, name)                                          \
	each(layout, scan, BRANCHLESS, name##_loop)                            \
	each(layout, scan, LIBRARY, name##_call)
#define THREE(each, layout, scan, name)                                        \
	TWO(each, layout, scan, name) each(layout, scan, BRANCHING, name##_loop)
#define SCANS(each, layout)                                                    \
	THREE(each, layout, COUNT_SET, count)                                  \
	THREE(each, layout, FILTER, filter)                                    \
	TWO(each, layout, HISTOGRAM, histogram)                                \
	THREE(each, layout, SUM_FIELD, sum_field)                              \
	TWO(each, layout, SUM_INTS, sum_ints)                                  \
	TWO(each, layout, PACK, pack)
/* hw-tag has the shape of mid-bits. */
#define EVERYTHING(each)                                                       \
	SCANS(each, PTRTAG_LOW_BITS) SCANS(each, PTRTAG_LOW_BYTE)              \
	SCANS(each, PTRTAG_HIGH_BYTE) SCANS(each, PTRTAG_HIGH_BITS)            \
	SCANS(each, PTRTAG_MID_BITS) SCANS(each, PTRTAG_NAN_BOX)               \
	SCANS(each, PTRTAG_SELF_TAG) SCANS(each, WORD32)                       \
	TWO(each, WORD32, COMPRESS, compress)                                  \
	TWO(each, WORD32, DECOMPRESS, decompress)

EVERYTHING(DEFINE)

const struct scan_loops LOOPS_NAME = { { EVERYTHING(LIST) }, just_read };
/* clang-format on */
