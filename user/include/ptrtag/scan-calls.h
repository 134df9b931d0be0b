/* SPDX-License-Identifier: MIT */
/*
 * Which code a scan runs. A long array goes whole to the library's vector code. A short
 * one, or any on a CPU without vectors, is done inline, where a constant scheme folds as it
 * does in a hand-written loop.
 */
#ifndef PTRTAG_SCAN_CALLS_H
#define PTRTAG_SCAN_CALLS_H

#include "scan-core.h"

#define PTRTAG_LOW_TAGS_ 32 /* as bits, they fit half a word */

/* What it takes to find and untag pointers. A whole scheme would take too long to copy. */
struct ptrtag_reader_ {
	uint64_t type_bits, kept, ptr_mark, tag_mask;
	uint8_t tag_shift;
	int8_t ptr_shift;
};

/*
 * This CPU's scans that take a set. Programs call them directly, and the first three
 * with all in registers: on 16 words, each further step would show. @type_bits is
 * ptrtag_type_bits_(), and @marks is what those bits hold in a match, or for tag 0.
 */
struct ptrtag_set_scans_ {
	size_t fewest_words; /* SIZE_MAX if the CPU has no vectors for them */
	size_t (*count_one)(const ptrtag_word *words, size_t n,
			    uint64_t type_bits, uint64_t marks);
	size_t (*count_low)(const ptrtag_word *words, size_t n,
			    uint64_t type_bits, uint64_t marks,
			    uint64_t tag_shift, uint64_t low_tags);
	size_t (*filter_one)(const ptrtag_word *words, size_t n,
			     uint64_t type_bits, uint64_t marks, void *out,
			     uint64_t kept, int ptr_shift);
	size_t (*count)(const struct ptrtag_reader_ *reader, const void *words,
			size_t size, size_t n, const struct ptrtag_tagset *set);
	size_t (*filter)(const struct ptrtag_reader_ *reader, const void *words,
			 size_t size, size_t n, const struct ptrtag_tagset *set,
			 void *out);
	uint64_t (*sum_field)(const struct ptrtag_reader_ *reader,
			      const void *words, size_t size, size_t n,
			      const struct ptrtag_tagset *set, uintptr_t base,
			      unsigned int shift);
};

/* NULL until the function below has asked the CPU. */
PTRTAG_VARIABLE_ const struct ptrtag_set_scans_ *ptrtag_set_scans_in_use_;
PTRTAG_API const struct ptrtag_set_scans_ *ptrtag_find_set_scans_(void)
	__attribute__((cold));
PTRTAG_API void ptrtag_histogram_(const struct ptrtag_scheme *s,
				  const void *words, size_t size, size_t n,
				  size_t *counts);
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

/* NULL if @n words are for the inline loops. */
PTRTAG_HELPER_ const struct ptrtag_set_scans_ *ptrtag_vectors_for_(size_t n)
{
	const struct ptrtag_set_scans_ *scans;

	if (!PTRTAG_HAS_VECTORS_ || (__builtin_constant_p(n) && n < 8))
		return NULL;
	scans = __atomic_load_n(&ptrtag_set_scans_in_use_, __ATOMIC_RELAXED);
	if (PTRTAG_RARELY_(!scans))
		scans = ptrtag_find_set_scans_();
	PTRTAG_ASSUME_(scans);
	return __builtin_expect(n >= scans->fewest_words, 1) ? scans : NULL;
}

/* The scans that take no set cost more to start. */
PTRTAG_HELPER_ bool ptrtag_is_long_(size_t n)
{
	return n >= 128 && ptrtag_vectors_for_(n);
}

/* The library needs the summary, which an empty set does not have. */
PTRTAG_HELPER_ const struct ptrtag_set_scans_ *
ptrtag_set_scans_for_(size_t n, const struct ptrtag_tagset *set)
{
	return PTRTAG_RARELY_(!set->count_) ? NULL : ptrtag_vectors_for_(n);
}

/* Whether the words are whole, and the scheme has every tag of the set. */
PTRTAG_HELPER_ bool ptrtag_is_usual_(struct ptrtag_scheme s, size_t size,
				     const struct ptrtag_tagset *set)
{
	return size == 8 && __builtin_expect(set->highest_ <= s.tag_mask, 1);
}

PTRTAG_HELPER_ const struct ptrtag_reader_ *
ptrtag_reader_of_(struct ptrtag_reader_ *to, struct ptrtag_scheme s)
{
	to->type_bits = ptrtag_type_bits_(s);
	to->kept = s.kept;
	to->ptr_mark = s.ptr_mark;
	to->tag_mask = s.tag_mask;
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
	const struct ptrtag_set_scans_ *scans = ptrtag_set_scans_for_(n, set);
	struct ptrtag_reader_ reader;

	if (!scans)
		return ptrtag_count_each_(s, words, size, n, set);
	if (ptrtag_is_usual_(s, size, set)) {
		if (set->count_ == 1)
			return scans->count_one(
				(const ptrtag_word *)words, n,
				ptrtag_type_bits_(s),
				ptrtag_marks_(s, (uintptr_t)set->highest_));
		if (__builtin_expect(set->highest_ < PTRTAG_LOW_TAGS_, 1))
			return scans->count_low((const ptrtag_word *)words, n,
						ptrtag_type_bits_(s),
						s.ptr_mark, s.tag_shift,
						set->low_tags_);
	}
	return scans->count(ptrtag_reader_of_(&reader, s), words, size, n, set);
}

PTRTAG_HELPER_ size_t ptrtag_filter_any_(struct ptrtag_scheme s,
					 const void *words, size_t size,
					 size_t n,
					 const struct ptrtag_tagset *set,
					 void *out)
{
	const struct ptrtag_set_scans_ *scans = ptrtag_set_scans_for_(n, set);
	struct ptrtag_reader_ reader;

	if (!scans)
		return ptrtag_filter_each_(s, words, size, n, set, out);
	if (ptrtag_is_usual_(s, size, set) &&
	    __builtin_expect(set->count_ == 1, 1))
		return scans->filter_one(
			(const ptrtag_word *)words, n, ptrtag_type_bits_(s),
			ptrtag_marks_(s, (uintptr_t)set->highest_), out, s.kept,
			s.ptr_shift);
	return scans->filter(ptrtag_reader_of_(&reader, s), words, size, n, set,
			     out);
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
	const struct ptrtag_set_scans_ *scans = ptrtag_set_scans_for_(n, set);
	struct ptrtag_reader_ reader;

	if (!scans)
		return ptrtag_sum_field_each_(s, words, size, n, set, base,
					      shift);
	return scans->sum_field(ptrtag_reader_of_(&reader, s), words, size, n,
				set, base, shift);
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
