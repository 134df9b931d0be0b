/* SPDX-License-Identifier: MIT */
/*
 * The library takes the bulk of a long array. The rest is done inline, where a
 * constant scheme folds as it does in a hand-written loop.
 */
#ifndef PTRTAG_SCAN_SPLIT_H
#define PTRTAG_SCAN_SPLIT_H

#include "scan-core.h"

PTRTAG_API size_t ptrtag_count_(const struct ptrtag_scheme *s,
				const void *words, size_t size, size_t n,
				const struct ptrtag_tagset *set);
PTRTAG_API size_t ptrtag_filter_(const struct ptrtag_scheme *s,
				 const void *words, size_t size, size_t n,
				 const struct ptrtag_tagset *set, void *out);
PTRTAG_API void ptrtag_histogram_(const struct ptrtag_scheme *s,
				  const void *words, size_t size, size_t n,
				  size_t *counts);
PTRTAG_API uint64_t ptrtag_sum_field_(const struct ptrtag_scheme *s,
				      const void *words, size_t size, size_t n,
				      const struct ptrtag_tagset *set,
				      uintptr_t base, unsigned int shift);
PTRTAG_API struct ptrtag_sum_ ptrtag_sum_ints_(const struct ptrtag_scheme *s,
					       const void *words, size_t size,
					       size_t n);
PTRTAG_API size_t ptrtag_pack_array_(const struct ptrtag_scheme *s,
				     const void *pointers, size_t size,
				     size_t n, uintptr_t tag, void *out);
PTRTAG_API size_t ptrtag_compress_array_(struct ptrtag_space space,
					 void *const *pointers, size_t n,
					 ptrtag_ref *out);
PTRTAG_API void ptrtag_decompress_array_(struct ptrtag_space space,
					 const ptrtag_ref *refs, size_t n,
					 void **out);

/* Sets errno to EINVAL. This header works without <errno.h>. */
PTRTAG_API void ptrtag_wrong_scheme_(void) __attribute__((cold));

/* Returns @suits, and sets errno if the scheme does not suit the scan. */
PTRTAG_HELPER_ bool ptrtag_accept_(bool suits)
{
	if (PTRTAG_RARELY_(!suits))
		ptrtag_wrong_scheme_();
	return suits;
}

PTRTAG_HELPER_ size_t ptrtag_bulk_(size_t n)
{
#if (defined(__x86_64__) || defined(__aarch64__)) && __SIZEOF_POINTER__ == 8
	return n < 128 ? 0 : n - n % 64;
#else
	(void)n;
	return 0; /* there is no vector path to gain from */
#endif
}

/* By member, or gcc would build the scheme in memory for short arrays too. */
PTRTAG_HELPER_ const struct ptrtag_scheme *
ptrtag_copy_(struct ptrtag_scheme *to, struct ptrtag_scheme s)
{
	to->id = s.id;
	to->kept = s.kept;
	to->tag_mask = s.tag_mask;
	to->ptr_test = s.ptr_test;
	to->ptr_mark = s.ptr_mark;
	to->int_test = s.int_test;
	to->int_mark = s.int_mark;
	to->int_zero = s.int_zero;
	to->kind = s.kind;
	to->word_bits = s.word_bits;
	to->tag_bits = s.tag_bits;
	to->tag_shift = s.tag_shift;
	to->int_bits = s.int_bits;
	to->int_shift = s.int_shift;
	to->ptr_shift = s.ptr_shift;
	to->double_mark = s.double_mark;
	to->hardware_untag = s.hardware_untag;
	to->offsets = s.offsets;
	__builtin_memset(to->reserved, 0, sizeof(to->reserved));
	return to;
}

/* Without arithmetic on a pointer, as an empty array may be NULL. */
PTRTAG_HELPER_ void *ptrtag_from_(const void *array, size_t size, size_t i)
{
	return (void *)((uintptr_t)array + i * size);
}

PTRTAG_HELPER_ size_t ptrtag_count_any_(struct ptrtag_scheme s,
					const void *words, size_t size,
					size_t n,
					const struct ptrtag_tagset *set)
{
	size_t bulk = ptrtag_bulk_(n), found = 0;
	struct ptrtag_scheme copy;

	if (bulk)
		found = ptrtag_count_(ptrtag_copy_(&copy, s), words, size, bulk,
				      set);
	return found + ptrtag_count_each_(s, ptrtag_from_(words, size, bulk),
					  size, n - bulk, set);
}

PTRTAG_HELPER_ size_t ptrtag_filter_any_(struct ptrtag_scheme s,
					 const void *words, size_t size,
					 size_t n,
					 const struct ptrtag_tagset *set,
					 void *out)
{
	size_t bulk = ptrtag_bulk_(n), found = 0;
	struct ptrtag_scheme copy;

	if (bulk)
		found = ptrtag_filter_(ptrtag_copy_(&copy, s), words, size,
				       bulk, set, out);
	return found + ptrtag_filter_each_(s, ptrtag_from_(words, size, bulk),
					   size, n - bulk, set,
					   ptrtag_from_(out, size, found));
}

PTRTAG_HELPER_ void ptrtag_histogram_any_(struct ptrtag_scheme s,
					  const void *words, size_t size,
					  size_t n, size_t *counts,
					  size_t nr_counts)
{
	size_t bulk = nr_counts <= PTRTAG_VECTOR_TAGS_ ? ptrtag_bulk_(n) : 0;
	struct ptrtag_scheme copy;

	/* Or gcc warns of sizes that only other schemes have. */
	if (!__builtin_constant_p(nr_counts))
		__asm__("" : "+r"(nr_counts));
	__builtin_memset(counts, 0, nr_counts * sizeof(*counts));
	if (bulk)
		ptrtag_histogram_(ptrtag_copy_(&copy, s), words, size, bulk,
				  counts);
	ptrtag_histogram_each_(s, ptrtag_from_(words, size, bulk), size,
			       n - bulk, counts);
}

PTRTAG_HELPER_ uint64_t ptrtag_sum_field_any_(
	struct ptrtag_scheme s, const void *words, size_t size, size_t n,
	const struct ptrtag_tagset *set, uintptr_t base, unsigned int shift)
{
	size_t bulk = ptrtag_bulk_(n);
	struct ptrtag_scheme copy;
	uint64_t total = 0;

	if (bulk)
		total = ptrtag_sum_field_(ptrtag_copy_(&copy, s), words, size,
					  bulk, set, base, shift);
	return total + ptrtag_sum_field_each_(s,
					      ptrtag_from_(words, size, bulk),
					      size, n - bulk, set, base, shift);
}

PTRTAG_HELPER_ bool ptrtag_sum_ints_any_(struct ptrtag_scheme s,
					 const void *words, size_t size,
					 size_t n, int64_t *total)
{
	struct ptrtag_sum_ sum = { 0, 0 };
	size_t bulk = ptrtag_bulk_(n);
	struct ptrtag_scheme copy;

	if (bulk)
		sum = ptrtag_sum_ints_(ptrtag_copy_(&copy, s), words, size,
				       bulk);
	sum = ptrtag_sum_ints_each_(s, ptrtag_from_(words, size, bulk), size,
				    n - bulk, sum);
	if (!sum.wraps)
		*total = sum.low;
	return !sum.wraps;
}

/* If the library stops at a misfit, the loop stops there too. */
PTRTAG_HELPER_ size_t ptrtag_pack_any_(struct ptrtag_scheme s,
				       const void *pointers, size_t size,
				       size_t n, uintptr_t tag, void *out)
{
	size_t bulk = ptrtag_bulk_(n), done = 0;
	struct ptrtag_scheme copy;

	if (bulk)
		done = ptrtag_pack_array_(ptrtag_copy_(&copy, s), pointers,
					  size, bulk, tag, out);
	return done + ptrtag_pack_each_(s, ptrtag_from_(pointers, size, done),
					size, n - done, tag,
					ptrtag_from_(out, size, done));
}

#endif
