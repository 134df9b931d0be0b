/* SPDX-License-Identifier: MIT */
/*
 * The scans of scan.h, one word at a time. These loops are the portable path,
 * and they take short arrays and the ends of long ones. @size is 4 or 8, the
 * bytes in an element, so that one loop serves words and 32-bit words.
 */
#ifndef PTRTAG_SCAN_CORE_H
#define PTRTAG_SCAN_CORE_H

#include "word32.h"

#define PTRTAG_SET_TAGS 256U
/* A vector histogram takes each tag in turn, which pays for few tags only. */
#define PTRTAG_VECTOR_TAGS_ 16U

/*
 * All zero is empty. The members are private: ptrtag_tagset_add() keeps a summary
 * beside the tags, so that a short scan has nothing to work out.
 */
struct ptrtag_tagset {
	uint8_t has_[PTRTAG_SET_TAGS];
	uint64_t count_, highest_;
	uint64_t low_tags_; /* those below 64, with tag 0 in the top bit */
	uint64_t bits_[PTRTAG_SET_TAGS / 64];
};

/* An exact sum: @low + @wraps * 2^64. */
struct ptrtag_sum_ {
	int64_t low, wraps;
};

PTRTAG_HELPER_ ptrtag_word ptrtag_get_(const void *array, size_t size, size_t i)
{
	uintptr_t bits;

	if (size < sizeof(bits))
		return ptrtag_widen(((const ptrtag_word32 *)array)[i]);
	__builtin_memcpy(&bits, (const char *)array + i * size, sizeof(bits));
	return ptrtag_word_(bits);
}

PTRTAG_HELPER_ void ptrtag_put_(void *array, size_t size, size_t i,
				uintptr_t bits)
{
	uint32_t narrow = (uint32_t)bits;

	__builtin_memcpy((char *)array + i * size,
			 size < sizeof(bits) ? (void *)&narrow : (void *)&bits,
			 size);
}

/*
 * A word is a pointer with a tag below 256 exactly if these of its bits equal
 * s.ptr_mark.
 */
PTRTAG_HELPER_ uintptr_t ptrtag_set_test_(struct ptrtag_scheme s)
{
	return (uintptr_t)(s.ptr_test | (s.tag_mask & ~UINT64_C(0xff))
						<< s.tag_shift);
}

PTRTAG_HELPER_ bool ptrtag_fits_set_(struct ptrtag_scheme s, ptrtag_word w)
{
	return (w.bits & ptrtag_set_test_(s)) == (uintptr_t)s.ptr_mark;
}

PTRTAG_HELPER_ uint8_t ptrtag_tag_byte_(struct ptrtag_scheme s, ptrtag_word w)
{
	return (uint8_t)(w.bits >> s.tag_shift & s.tag_mask);
}

/* Return: whether the word is a pointer with a tag in @set. */
PTRTAG_INLINE bool ptrtag_in_set(struct ptrtag_scheme s, ptrtag_word w,
				 const struct ptrtag_tagset *set)
{
	return ptrtag_fits_set_(s, w) & set->has_[ptrtag_tag_byte_(s, w)];
}

/* ptrtag_ptr() for any word; the result counts only if it is a pointer. */
PTRTAG_HELPER_ uintptr_t ptrtag_untag_(struct ptrtag_scheme s, ptrtag_word w)
{
	return ptrtag_move_(s, w.bits, -s.ptr_shift) & (uintptr_t)s.kept;
}

PTRTAG_HELPER_ size_t ptrtag_count_each_(struct ptrtag_scheme s,
					 const void *words, size_t size,
					 size_t n,
					 const struct ptrtag_tagset *set)
{
	size_t found = 0;

	for (size_t i = 0; i < n; i++)
		found += ptrtag_in_set(s, ptrtag_get_(words, size, i), set);
	return found;
}

PTRTAG_HELPER_ size_t ptrtag_filter_each_(struct ptrtag_scheme s,
					  const void *words, size_t size,
					  size_t n,
					  const struct ptrtag_tagset *set,
					  void *out)
{
	size_t found = 0;

	/*
	 * Stop at the last match. The loop below can then store every word
	 * without a branch, and still writes nothing past the matches.
	 */
	while (n && !ptrtag_in_set(s, ptrtag_get_(words, size, n - 1), set))
		n--;
	for (size_t i = 0; i < n; i++) {
		ptrtag_word w = ptrtag_get_(words, size, i);

		ptrtag_put_(out, size, found, ptrtag_untag_(s, w));
		found += ptrtag_in_set(s, w, set);
	}
	return found;
}

PTRTAG_HELPER_ void ptrtag_histogram_each_(struct ptrtag_scheme s,
					   const void *words, size_t size,
					   size_t n, size_t *counts)
{
	for (size_t i = 0; i < n; i++) {
		ptrtag_word w = ptrtag_get_(words, size, i);

		counts[ptrtag_tag_byte_(s, w) & ptrtag_tag_max(s)] +=
			ptrtag_fits_set_(s, w);
	}
}

/* The field of the object at @base + (@index << @shift); 0 for a null one. */
PTRTAG_HELPER_ uint64_t ptrtag_field_(uintptr_t base, unsigned int shift,
				      uintptr_t index)
{
	uint64_t field = 0;

	if (!PTRTAG_RARELY_(!index))
		__builtin_memcpy(&field,
				 (const void *)(base + (index << shift)),
				 sizeof(field));
	return field;
}

PTRTAG_HELPER_ uint64_t ptrtag_sum_field_each_(
	struct ptrtag_scheme s, const void *words, size_t size, size_t n,
	const struct ptrtag_tagset *set, uintptr_t base, unsigned int shift)
{
	uint64_t total = 0;

	for (size_t i = 0; i < n; i++) {
		ptrtag_word w = ptrtag_get_(words, size, i);

		if (ptrtag_in_set(s, w, set))
			total +=
				ptrtag_field_(base, shift, ptrtag_untag_(s, w));
	}
	return total;
}

PTRTAG_HELPER_ void ptrtag_accumulate_(struct ptrtag_sum_ *sum, int64_t term)
{
	if (PTRTAG_RARELY_(__builtin_add_overflow(sum->low, term, &sum->low)))
		sum->wraps += term < 0 ? -1 : 1;
}

PTRTAG_HELPER_ struct ptrtag_sum_ ptrtag_sum_ints_each_(struct ptrtag_scheme s,
							const void *words,
							size_t size, size_t n,
							struct ptrtag_sum_ sum)
{
	for (size_t i = 0; i < n; i++) {
		ptrtag_word w = ptrtag_get_(words, size, i);

		if (size < sizeof(w))
			w.bits = (uintptr_t)(int32_t)w.bits;
		if (ptrtag_is_int(s, w))
			ptrtag_accumulate_(&sum, ptrtag_int(s, w));
	}
	return sum;
}

PTRTAG_HELPER_ size_t ptrtag_pack_each_(struct ptrtag_scheme s,
					const void *pointers, size_t size,
					size_t n, uintptr_t tag, void *out)
{
	size_t i = 0;

	for (ptrtag_word w;
	     i < n &&
	     ptrtag_pack(s, (const void *)ptrtag_get_(pointers, size, i).bits,
			 tag, &w);
	     i++)
		ptrtag_put_(out, size, i, w.bits);
	return i;
}

PTRTAG_HELPER_ size_t ptrtag_compress_each_(struct ptrtag_space space,
					    void *const *pointers, size_t n,
					    ptrtag_ref *out)
{
	size_t i = 0;

	while (i < n && ptrtag_compress(space, pointers[i], &out[i]))
		i++;
	return i;
}

PTRTAG_HELPER_ void ptrtag_decompress_each_(struct ptrtag_space space,
					    const ptrtag_ref *refs, size_t n,
					    void **out)
{
	for (size_t i = 0; i < n; i++)
		out[i] = ptrtag_decompress(space, refs[i]);
}

#endif
