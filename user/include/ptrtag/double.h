/* SPDX-License-Identifier: MIT */
/*
 * Doubles in the word. Only integer instructions touch them, so -ffast-math
 * and flush-to-zero change nothing.
 *
 * nan-box keeps every double as it is, but for the negative quiet NaNs, whose
 * payloads it needs: those lose the payload and stay NaN.
 *
 * high-box, mid-box and low-box keep every double as it is, NaNs too, but for
 * the negative ones from 2^-767 to below 2^-511 in magnitude.
 *
 * self-tag adds a constant and rotates left by 5, which puts three bits of the
 * exponent on the low tag. It keeps exactly the magnitudes below 2^-959, from
 * 2^-63 to below 2^65, and from 2^961: zero, subnormals, infinities and NaNs
 * among them.
 */
#ifndef PTRTAG_DOUBLE_H
#define PTRTAG_DOUBLE_H

#include "word.h"

PTRTAG_HELPER_ uint64_t ptrtag_self_tag_bias_(struct ptrtag_scheme s)
{
	return (UINT64_C(2) * s.double_mark + 1) << 58;
}

/* Whether it is high-box, mid-box or low-box. */
PTRTAG_HELPER_ bool ptrtag_has_hole_(struct ptrtag_scheme s)
{
	return s.ptr_mark >> 60 == PTRTAG_HOLE_;
}

/* Return: whether the word holds a double. */
PTRTAG_INLINE bool ptrtag_is_double(struct ptrtag_scheme s, ptrtag_word w)
{
	uint64_t bits = w.bits;

	if (s.kind == PTRTAG_NAN_BOX)
		return bits <= PTRTAG_NAN_LAST_DOUBLE_;
	if (ptrtag_has_hole_(s))
		return bits >> 60 != PTRTAG_HOLE_;
	return s.kind == PTRTAG_SELF_TAG && (bits & 7) == s.double_mark;
}

/*
 * Any 64 bits, from a file or foreign code, become a double and nothing else.
 * Return: false if the scheme has no room for this one: box it then.
 */
PTRTAG_CHECKED_ ptrtag_pack_double_bits(struct ptrtag_scheme s, uint64_t bits,
					ptrtag_word *w)
{
	if (s.kind == PTRTAG_NAN_BOX) {
		if (bits > PTRTAG_NAN_LAST_DOUBLE_)
			bits = PTRTAG_NAN_LAST_DOUBLE_;
	} else {
		if (!ptrtag_has_hole_(s)) {
			bits += ptrtag_self_tag_bias_(s);
			bits = bits << 5 | bits >> 59;
		}
		if (!ptrtag_is_double(s, ptrtag_word_((uintptr_t)bits)))
			return false;
	}
	w->bits = (uintptr_t)bits;
	return true;
}

/*
 * Puts @d into *@w.
 * Return: false if the scheme has no room for this one: box it then.
 */
PTRTAG_CHECKED_ ptrtag_pack_double(struct ptrtag_scheme s, double d,
				   ptrtag_word *w)
{
	uint64_t bits;

	__builtin_memcpy(&bits, &d, sizeof(bits));
#if __SIZEOF_POINTER__ == 8
	/*
	 * Hide where the bits came from: under -ffast-math, the compiler could
	 * drop the test for NaN.
	 */
	if (s.kind == PTRTAG_NAN_BOX)
		__asm__("" : "+r"(bits));
#endif
	return ptrtag_pack_double_bits(s, bits, w);
}

/*
 * The word must hold a double.
 * Return: its 64 bits.
 */
PTRTAG_INLINE uint64_t ptrtag_double_bits(struct ptrtag_scheme s, ptrtag_word w)
{
	uint64_t bits = w.bits;

	PTRTAG_ASSERT_(ptrtag_is_double(s, w));
	if (s.kind != PTRTAG_SELF_TAG)
		return bits;
	return (bits >> 5 | bits << 59) - ptrtag_self_tag_bias_(s);
}

/*
 * The word must hold a double.
 * Return: that double.
 */
PTRTAG_INLINE double ptrtag_double(struct ptrtag_scheme s, ptrtag_word w)
{
	uint64_t bits = ptrtag_double_bits(s, w);
	double d;

	__builtin_memcpy(&d, &bits, sizeof(d));
	return d;
}

#endif
