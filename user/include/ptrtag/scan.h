/* SPDX-License-Identifier: MIT */
/*
 * Scans over arrays of words. They use AVX-512, AVX2 or NEON where the CPU has it.
 *
 * An array may have any length, and needs only its element's alignment. Nothing
 * is read or written past either end. Integers, doubles, and tags from 256 up
 * are in no set. The calls that end in 32 are the same for ptrtag_word32.
 *
 * A scan refuses a scheme that is for other words than its own: it gives 0 or
 * false, touches no word, and sets errno to EINVAL.
 */
#ifndef PTRTAG_SCAN_H
#define PTRTAG_SCAN_H

#include "scan-calls.h"

/* Return: the code that scans use: "avx512", "avx2", "neon" or "portable". */
PTRTAG_API const char *ptrtag_scan_path(void);

/*
 * For tests: makes scans use that path, or with NULL the best.
 *
 * Return: 0, or a negative errno.
 * -ENOTSUP: there is no such path, or it cannot run here.
 */
PTRTAG_API int ptrtag_scan_force(const char *path);

/* Return: false, with nothing added, for a tag from 256 up. */
PTRTAG_INLINE bool ptrtag_tagset_add(struct ptrtag_tagset *set, uintptr_t tag)
{
	if (tag >= PTRTAG_SET_TAGS)
		return false;
	set->count_ += !set->has_[tag];
	set->has_[tag] = 1;
	set->bits_[tag / 64] |= UINT64_C(1) << tag % 64;
	if (tag < 64)
		set->low_tags_ |= UINT64_C(1) << (63 - tag);
	if (tag > set->highest_)
		set->highest_ = tag;
	return true;
}

/* Return: whether @tag is in the set. */
PTRTAG_INLINE bool ptrtag_tagset_has(const struct ptrtag_tagset *set,
				     uintptr_t tag)
{
	return tag < PTRTAG_SET_TAGS && set->has_[tag];
}

/* Return: how many counts a histogram has: one for each tag, up to 256. */
PTRTAG_INLINE size_t ptrtag_histogram_size(struct ptrtag_scheme s)
{
	return s.tag_bits < 8 ? (size_t)1 << s.tag_bits : PTRTAG_SET_TAGS;
}

/* Return: how many words are pointers with a tag in @set. */
PTRTAG_INLINE size_t ptrtag_count(struct ptrtag_scheme s,
				  const ptrtag_word *words, size_t n,
				  const struct ptrtag_tagset *set)
{
	return ptrtag_count_any_(s, words, sizeof(*words), n, set);
}

/*
 * Return: the same for 32-bit words.
 * EINVAL: the scheme is not from ptrtag_scheme32().
 */
PTRTAG_INLINE size_t ptrtag_count32(struct ptrtag_scheme s,
				    const ptrtag_word32 *words, size_t n,
				    const struct ptrtag_tagset *set)
{
	if (!ptrtag_accept_(ptrtag_is_scheme32_(s)))
		return 0;
	return ptrtag_count_any_(s, words, sizeof(*words), n, set);
}

/*
 * Writes the pointers with a tag in @set to @out, untagged and in order, and
 * nothing more. @out may be @words.
 *
 * Return: how many it wrote.
 * EINVAL: the scheme is for offsets.
 */
PTRTAG_INLINE size_t ptrtag_filter(struct ptrtag_scheme s,
				   const ptrtag_word *words, size_t n,
				   const struct ptrtag_tagset *set, void **out)
{
	if (!ptrtag_accept_(!s.offsets))
		return 0;
	return ptrtag_filter_any_(s, words, sizeof(*words), n, set, out);
}

/*
 * ptrtag_filter() for the words of ptrtag_pack_offset().
 * Return: how many it wrote.
 */
PTRTAG_INLINE size_t ptrtag_filter_offsets(struct ptrtag_scheme s,
					   struct ptrtag_space space,
					   const ptrtag_word *words, size_t n,
					   const struct ptrtag_tagset *set,
					   void **out)
{
	size_t found =
		ptrtag_filter_any_(s, words, sizeof(*words), n, set, out);

	for (size_t i = 0; i < found; i++)
		out[i] = ptrtag_at_offset_(space, (uintptr_t)out[i]);
	return found;
}

/*
 * ptrtag_filter() for 32-bit words.
 *
 * Return: how many it wrote.
 * EINVAL: the scheme is not from ptrtag_scheme32().
 */
PTRTAG_INLINE size_t ptrtag_filter32(struct ptrtag_scheme s,
				     const ptrtag_word32 *words, size_t n,
				     const struct ptrtag_tagset *set,
				     ptrtag_ref *out)
{
	if (!ptrtag_accept_(ptrtag_is_scheme32_(s)))
		return 0;
	return ptrtag_filter_any_(s, words, sizeof(*words), n, set, out);
}

/* Sets each of ptrtag_histogram_size() counts to the pointers with that tag. */
PTRTAG_INLINE void ptrtag_histogram(struct ptrtag_scheme s,
				    const ptrtag_word *words, size_t n,
				    size_t *counts)
{
	ptrtag_histogram_any_(s, words, sizeof(*words), n, counts,
			      ptrtag_histogram_size(s));
}

/*
 * ptrtag_histogram() for 32-bit words.
 * EINVAL: the scheme is not from ptrtag_scheme32().
 */
PTRTAG_INLINE void ptrtag_histogram32(struct ptrtag_scheme s,
				      const ptrtag_word32 *words, size_t n,
				      size_t *counts)
{
	if (!ptrtag_accept_(ptrtag_is_scheme32_(s)))
		n = 0;
	ptrtag_histogram_any_(s, words, sizeof(*words), n, counts,
			      ptrtag_histogram_size(s));
}

/*
 * Reads the 64-bit field at @offset of each object whose tag is in @set, but
 * for NULL.
 *
 * Return: their sum, modulo 2^64.
 * EINVAL: the scheme is for offsets.
 */
PTRTAG_INLINE uint64_t ptrtag_sum_field(struct ptrtag_scheme s,
					const ptrtag_word *words, size_t n,
					const struct ptrtag_tagset *set,
					size_t offset)
{
	if (!ptrtag_accept_(!s.offsets))
		return 0;
	return ptrtag_sum_field_any_(s, words, sizeof(*words), n, set, offset,
				     0);
}

/*
 * ptrtag_sum_field() for the words of ptrtag_pack_offset().
 * Return: the sum.
 */
PTRTAG_INLINE uint64_t ptrtag_sum_field_offsets(struct ptrtag_scheme s,
						struct ptrtag_space space,
						const ptrtag_word *words,
						size_t n,
						const struct ptrtag_tagset *set,
						size_t offset)
{
	return ptrtag_sum_field_any_(s, words, sizeof(*words), n, set,
				     (uintptr_t)space.base + offset, 0);
}

/*
 * ptrtag_sum_field() for 32-bit words.
 *
 * Return: the sum.
 * EINVAL: the scheme is not from ptrtag_scheme32().
 */
PTRTAG_INLINE uint64_t ptrtag_sum_field32(struct ptrtag_scheme s,
					  struct ptrtag_space space,
					  const ptrtag_word32 *words, size_t n,
					  const struct ptrtag_tagset *set,
					  size_t offset)
{
	if (!ptrtag_accept_(ptrtag_is_scheme32_(s)))
		return 0;
	return ptrtag_sum_field_any_(s, words, sizeof(*words), n, set,
				     (uintptr_t)space.base + offset,
				     space.shift);
}

/*
 * Sets *@total to the sum of the words that are integers.
 * Return: false if the true sum is no int64_t.
 */
PTRTAG_CHECKED_ ptrtag_sum_ints(struct ptrtag_scheme s,
				const ptrtag_word *words, size_t n,
				int64_t *total)
{
	return ptrtag_sum_ints_any_(s, words, sizeof(*words), n, total);
}

/*
 * ptrtag_sum_ints() for 32-bit words.
 *
 * Return: false if the true sum is no int64_t.
 * EINVAL: the scheme is not from ptrtag_scheme32().
 */
PTRTAG_CHECKED_ ptrtag_sum_ints32(struct ptrtag_scheme s,
				  const ptrtag_word32 *words, size_t n,
				  int64_t *total)
{
	return ptrtag_accept_(ptrtag_is_scheme32_(s)) &&
	       ptrtag_sum_ints_any_(s, words, sizeof(*words), n, total);
}

/*
 * A box is a pointer, and does not count. It rounds as 32 interleaved sums do,
 * the same on every path.
 *
 * Return: the sum of the words that are doubles.
 */
PTRTAG_INLINE double ptrtag_sum_doubles(struct ptrtag_scheme s,
					const ptrtag_word *words, size_t n)
{
	return ptrtag_sum_doubles_(&s, words, n);
}

/*
 * Packs each pointer with @tag, up to the first that does not fit.
 *
 * Return: how many it packed.
 * EINVAL: the scheme is for offsets.
 */
PTRTAG_INLINE size_t ptrtag_pack_array(struct ptrtag_scheme s,
				       void *const *pointers, size_t n,
				       uintptr_t tag, ptrtag_word *out)
{
	if (!ptrtag_accept_(!s.offsets))
		return 0;
	return ptrtag_pack_any_(s, pointers, sizeof(*pointers), n, tag, out);
}

/*
 * ptrtag_pack_array() for references.
 *
 * Return: how many it packed.
 * EINVAL: the scheme is not from ptrtag_scheme32().
 */
PTRTAG_INLINE size_t ptrtag_pack_array32(struct ptrtag_scheme s,
					 const ptrtag_ref *pointers, size_t n,
					 uintptr_t tag, ptrtag_word32 *out)
{
	if (!ptrtag_accept_(ptrtag_is_scheme32_(s)))
		return 0;
	return ptrtag_pack_any_(s, pointers, sizeof(*pointers), n, tag, out);
}

/*
 * Calls ptrtag_compress() on each pointer, up to the first that fails.
 * Return: how many it did.
 */
PTRTAG_INLINE size_t ptrtag_compress_array(struct ptrtag_space space,
					   void *const *pointers, size_t n,
					   ptrtag_ref *out)
{
	if (ptrtag_is_long_(n))
		return ptrtag_compress_array_(space, pointers, n, out);
	return ptrtag_compress_each_(space, pointers, n, out);
}

/* Calls ptrtag_decompress() on each reference. */
PTRTAG_INLINE void ptrtag_decompress_array(struct ptrtag_space space,
					   const ptrtag_ref *refs, size_t n,
					   void **out)
{
	if (ptrtag_is_long_(n))
		ptrtag_decompress_array_(space, refs, n, out);
	else
		ptrtag_decompress_each_(space, refs, n, out);
}

#endif
