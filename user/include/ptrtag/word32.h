/* SPDX-License-Identifier: MIT */
/*
 * Tags on references. A 32-bit word holds a reference with low tag bits, or a
 * 31-bit integer:
 *
 *	ref << n | tag			without integers
 *	ref << (n + 1) | tag << 1	with them, beside i << 1 | 1
 *
 * Each low bit halves how much of the pool the word can reach. The all-zero
 * word is null with tag 0.
 */
#ifndef PTRTAG_WORD32_H
#define PTRTAG_WORD32_H

#include "int.h"
#include "ref.h"

typedef struct ptrtag_word32 {
	uint32_t bits;
} ptrtag_word32;

#define PTRTAG_WORD32_MAX_TAG_BITS 16U

/*
 * It needs no choosing, since packing checks each reference.
 * Return: the scheme; its kind is PTRTAG_NO_SCHEME for more than 16 tag bits.
 */
PTRTAG_INLINE struct ptrtag_scheme ptrtag_scheme32(unsigned int tag_bits,
						   bool ints)
{
	struct ptrtag_needs needs = PTRTAG_ZERO_;
	struct ptrtag_scheme s;

	if (tag_bits > PTRTAG_WORD32_MAX_TAG_BITS)
		return ptrtag_no_scheme_();
	needs.pool_bits = 32;
	needs.tag_bits = tag_bits;
	needs.int_bits = ints;
	/* low-bits, with the reference moved up to leave them clear. */
	s = ptrtag_geometry_(PTRTAG_LOW_BITS, &needs, 32);
	s.ptr_shift = (int8_t)(tag_bits + ints);
	s.kept >>= s.ptr_shift;
	s.id = ptrtag_layout_id_(&s);
	return s;
}

/* Whether ptrtag_scheme32() gave it. A 32-bit process has others of that width. */
PTRTAG_HELPER_ bool ptrtag_is_scheme32_(struct ptrtag_scheme s)
{
	return s.word_bits == 32 && s.kind == PTRTAG_LOW_BITS &&
	       s.ptr_shift == s.tag_bits + s.int_shift;
}

/*
 * Return: the word for ptrtag_tag(), ptrtag_has_tag(), ptrtag_is_ptr() and
 * ptrtag_is_int().
 */
PTRTAG_INLINE ptrtag_word ptrtag_widen(ptrtag_word32 w)
{
	return ptrtag_word_(w.bits);
}

/*
 * Puts @ref and @tag into *@w.
 *
 * Return: false, with *@w left alone, if they do not fit, or @s is not from
 * ptrtag_scheme32().
 */
PTRTAG_CHECKED_ ptrtag_pack32(struct ptrtag_scheme s, ptrtag_ref ref,
			      uintptr_t tag, ptrtag_word32 *w)
{
	ptrtag_word wide;

	if (!ptrtag_is_scheme32_(s) ||
	    !ptrtag_pack(s, (const void *)(uintptr_t)ref.bits, tag, &wide))
		return false;
	w->bits = (uint32_t)wide.bits;
	return true;
}

/*
 * The word must hold a reference.
 * Return: that reference.
 */
PTRTAG_INLINE ptrtag_ref ptrtag_ref32(struct ptrtag_scheme s, ptrtag_word32 w)
{
	ptrtag_ref ref = { w.bits >> s.ptr_shift };

	PTRTAG_ASSERT_(ptrtag_is_ptr(s, ptrtag_widen(w)));
	return ref;
}

/*
 * Puts @i into *@w. No operation on two 31-bit integers overflows int64_t, so
 * compute in that, and pack the result.
 *
 * Return: false if it does not fit, or @s is not from ptrtag_scheme32().
 */
PTRTAG_CHECKED_ ptrtag_pack_int32(struct ptrtag_scheme s, int64_t i,
				  ptrtag_word32 *w)
{
	if (!ptrtag_is_scheme32_(s) || !ptrtag_int_fits(s, i))
		return false;
	w->bits = (uint32_t)i << 1 | 1;
	return true;
}

/*
 * The word must hold an integer.
 * Return: that integer.
 */
PTRTAG_INLINE int32_t ptrtag_int32(ptrtag_word32 w)
{
	PTRTAG_ASSERT_(w.bits & 1);
	return (int32_t)w.bits >> 1;
}

#endif
