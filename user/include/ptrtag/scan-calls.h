/* SPDX-License-Identifier: MIT */
/*
 * Which code a scan runs. A long array goes whole to the library. A short one is
 * done inline, where a constant scheme folds as it does in a hand-written loop.
 */
#ifndef PTRTAG_SCAN_CALLS_H
#define PTRTAG_SCAN_CALLS_H

#include "scan-core.h"

/* What it takes to find and untag pointers. A whole scheme would take too long to copy. */
struct ptrtag_reader_ {
	uint64_t kept, tag_mask, ptr_test, ptr_mark;
	uint8_t tag_shift;
	int8_t ptr_shift;
};

PTRTAG_API size_t ptrtag_count_(const struct ptrtag_reader_ *reader,
				const void *words, size_t size, size_t n,
				const struct ptrtag_tagset *set);
PTRTAG_API size_t ptrtag_filter_(const struct ptrtag_reader_ *reader,
				 const void *words, size_t size, size_t n,
				 const struct ptrtag_tagset *set, void *out);
PTRTAG_API void ptrtag_histogram_(const struct ptrtag_scheme *s,
				  const void *words, size_t size, size_t n,
				  size_t *counts);
PTRTAG_API uint64_t ptrtag_sum_field_(const struct ptrtag_reader_ *reader,
				      const void *words, size_t size, size_t n,
				      const struct ptrtag_tagset *set,
				      uintptr_t base, unsigned int shift);
PTRTAG_API struct ptrtag_sum_ ptrtag_sum_ints_(const struct ptrtag_scheme *s,
					       const void *words, size_t size,
					       size_t n);
PTRTAG_API double ptrtag_sum_doubles_(const struct ptrtag_scheme *s,
				      const ptrtag_word *words, size_t n);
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

#if (defined(__x86_64__) || defined(__aarch64__)) && __SIZEOF_POINTER__ == 8
#define PTRTAG_HAS_VECTORS_ true
#else
#define PTRTAG_HAS_VECTORS_ false
#endif

#define PTRTAG_FEWEST_FOR_SETS_ 8 /* the widest vector's words */

PTRTAG_HELPER_ bool ptrtag_is_long_(size_t n)
{
	return PTRTAG_HAS_VECTORS_ && n >= 128;
}

/* The scans that take a set cost little to start. */
PTRTAG_HELPER_ bool ptrtag_fills_a_vector_(size_t n)
{
	return PTRTAG_HAS_VECTORS_ && n >= PTRTAG_FEWEST_FOR_SETS_;
}

PTRTAG_HELPER_ const struct ptrtag_reader_ *
ptrtag_reader_of_(struct ptrtag_reader_ *to, struct ptrtag_scheme s)
{
	to->kept = s.kept;
	to->tag_mask = s.tag_mask;
	to->ptr_test = s.ptr_test;
	to->ptr_mark = s.ptr_mark;
	to->tag_shift = s.tag_shift;
	to->ptr_shift = s.ptr_shift;
	return to;
}

/*
 * Copies member by member. After a plain copy, gcc would put the scheme in
 * memory even on the path for short arrays.
 */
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

PTRTAG_HELPER_ size_t ptrtag_count_any_(struct ptrtag_scheme s,
					const void *words, size_t size,
					size_t n,
					const struct ptrtag_tagset *set)
{
	struct ptrtag_reader_ reader;

	if (ptrtag_fills_a_vector_(n))
		return ptrtag_count_(ptrtag_reader_of_(&reader, s), words, size,
				     n, set);
	return ptrtag_count_each_(s, words, size, n, set);
}

PTRTAG_HELPER_ size_t ptrtag_filter_any_(struct ptrtag_scheme s,
					 const void *words, size_t size,
					 size_t n,
					 const struct ptrtag_tagset *set,
					 void *out)
{
	struct ptrtag_reader_ reader;

	if (ptrtag_fills_a_vector_(n))
		return ptrtag_filter_(ptrtag_reader_of_(&reader, s), words,
				      size, n, set, out);
	return ptrtag_filter_each_(s, words, size, n, set, out);
}

PTRTAG_HELPER_ void ptrtag_histogram_any_(struct ptrtag_scheme s,
					  const void *words, size_t size,
					  size_t n, size_t *counts,
					  size_t nr_counts)
{
	bool is_for_vectors = nr_counts <= PTRTAG_VECTOR_TAGS_ &&
			      ptrtag_is_long_(n);
	struct ptrtag_scheme copy;

	/*
	 * Hide the size, or gcc warns that the largest histogram would not fit
	 * the caller's array.
	 */
	if (!__builtin_constant_p(nr_counts))
		__asm__("" : "+r"(nr_counts));
	__builtin_memset(counts, 0, nr_counts * sizeof(*counts));
	if (is_for_vectors)
		ptrtag_histogram_(ptrtag_copy_(&copy, s), words, size, n,
				  counts);
	else
		ptrtag_histogram_each_(s, words, size, n, counts);
}

PTRTAG_HELPER_ uint64_t ptrtag_sum_field_any_(
	struct ptrtag_scheme s, const void *words, size_t size, size_t n,
	const struct ptrtag_tagset *set, uintptr_t base, unsigned int shift)
{
	struct ptrtag_reader_ reader;

	if (ptrtag_fills_a_vector_(n))
		return ptrtag_sum_field_(ptrtag_reader_of_(&reader, s), words,
					 size, n, set, base, shift);
	return ptrtag_sum_field_each_(s, words, size, n, set, base, shift);
}

PTRTAG_HELPER_ bool ptrtag_sum_ints_any_(struct ptrtag_scheme s,
					 const void *words, size_t size,
					 size_t n, int64_t *total)
{
	struct ptrtag_sum_ sum = { 0, 0 };
	struct ptrtag_scheme copy;

	if (ptrtag_is_long_(n))
		sum = ptrtag_sum_ints_(ptrtag_copy_(&copy, s), words, size, n);
	else
		sum = ptrtag_sum_ints_each_(s, words, size, n, sum);
	if (!sum.wraps)
		*total = sum.low;
	return !sum.wraps;
}

PTRTAG_HELPER_ size_t ptrtag_pack_any_(struct ptrtag_scheme s,
				       const void *pointers, size_t size,
				       size_t n, uintptr_t tag, void *out)
{
	struct ptrtag_scheme copy;

	if (ptrtag_is_long_(n))
		return ptrtag_pack_array_(ptrtag_copy_(&copy, s), pointers,
					  size, n, tag, out);
	return ptrtag_pack_each_(s, pointers, size, n, tag, out);
}

#endif
