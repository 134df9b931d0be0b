/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The peer: each scheme as its author would write it, for 2 tag bits and
 * 8-aligned pointers. @k and @ints are constants, so each use is one macro.
 */
#ifndef SELFTESTS_SPEED_PROGRAMS_BY_HAND_H
#define SELFTESTS_SPEED_PROGRAMS_BY_HAND_H

#include <ptrtag.h>

#define LOW_56 UINT64_C(0x00ffffffffffffff)
#define LOW_48 UINT64_C(0x0000ffffffffffff)
#define NAN_ZERO UINT64_C(0xfffb000000000000)

PTRTAG_BODY uint64_t hand_tag(int k, uint64_t w)
{
	switch (k) {
	case PTRTAG_LOW_BITS:
		return w & 3;
	case PTRTAG_LOW_BYTE:
		return (uint8_t)w;
	case PTRTAG_HIGH_BYTE:
		return w >> 56;
	case PTRTAG_HIGH_BITS:
		return w >> 62;
	case PTRTAG_MID_BITS:
		return w >> 54 & 3;
	case PTRTAG_NAN_BOX:
		return w >> 48 & 3;
	default:
		return w >> 1 & 3;
	}
}

PTRTAG_BODY void *hand_ptr(int k, uint64_t w)
{
	switch (k) {
	case PTRTAG_LOW_BITS:
		return (void *)(w & ~UINT64_C(3));
	case PTRTAG_LOW_BYTE:
		return (void *)(w >> 8);
	case PTRTAG_HIGH_BYTE:
		return (void *)(w & LOW_56);
	case PTRTAG_HIGH_BITS:
		return (void *)(w << 3);
	case PTRTAG_MID_BITS:
		return (void *)(w & ~(UINT64_C(3) << 54));
	case PTRTAG_NAN_BOX:
		return (void *)(w & LOW_48);
	default:
		return (void *)(w & ~UINT64_C(7));
	}
}

PTRTAG_BODY bool hand_has_tag(int k, bool ints, uint64_t w, uint64_t tag)
{
	if (k == PTRTAG_NAN_BOX)
		return w >> 48 == 0xfffc + tag;
	if (k == PTRTAG_SELF_TAG || (k == PTRTAG_LOW_BITS && ints))
		return (w & 7) == tag << 1;
	if (!ints)
		return hand_tag(k, w) == tag;

	switch (k) {
	case PTRTAG_LOW_BYTE:
		return (uint8_t)w == tag << 1;
	case PTRTAG_HIGH_BYTE:
		return (w & (~LOW_56 | 1)) == tag << 56;
	case PTRTAG_HIGH_BITS:
		return (w & (UINT64_C(3) << 62 | 1)) == tag << 62;
	default:
		return (w & (UINT64_C(3) << 54 | 1)) == tag << 54;
	}
}

PTRTAG_BODY void *hand_ptr_as(int k, bool ints, uint64_t w, uint64_t tag)
{
	switch (k) {
	case PTRTAG_LOW_BITS:
		return (void *)(w - (tag << ints));
	case PTRTAG_LOW_BYTE:
		return (void *)(w >> 8);
	case PTRTAG_HIGH_BYTE:
		return (void *)(w - (tag << 56));
	case PTRTAG_HIGH_BITS:
		return (void *)(w << (3 - ints));
	case PTRTAG_MID_BITS:
		return (void *)(w - (tag << 54));
	case PTRTAG_NAN_BOX:
		return (void *)(w - ((0xfffc + tag) << 48));
	default:
		return (void *)(w - (tag << 1));
	}
}

PTRTAG_BODY bool hand_is_int(int k, uint64_t w)
{
	if (k == PTRTAG_NAN_BOX)
		return w >> 49 == NAN_ZERO >> 49;
	return k == PTRTAG_SELF_TAG ? (w & 3) == 3 : w & 1;
}

PTRTAG_BODY bool hand_are_ints(int k, uint64_t a, uint64_t b)
{
	if (k == PTRTAG_NAN_BOX)
		return hand_is_int(k, a) && hand_is_int(k, b);
	return hand_is_int(k, a & b);
}

PTRTAG_BODY uint64_t hand_from_int(int k, int64_t i)
{
	if (k == PTRTAG_NAN_BOX)
		return NAN_ZERO + (uint64_t)i;
	return k == PTRTAG_SELF_TAG ? (uint64_t)i * 4 + 3 : (uint64_t)i * 2 + 1;
}

PTRTAG_BODY int64_t hand_to_int(int k, uint64_t w)
{
	if (k == PTRTAG_NAN_BOX)
		return (int64_t)(w - NAN_ZERO);
	return (int64_t)w >> (k == PTRTAG_SELF_TAG ? 2 : 1);
}

PTRTAG_BODY bool hand_add(int k, uint64_t a, uint64_t b, ptrtag_word *sum)
{
	int64_t bits = (int64_t)(a + (b - NAN_ZERO));

	if (__builtin_expect(k == PTRTAG_NAN_BOX ?
				     !hand_is_int(k, (uint64_t)bits) :
				     __builtin_add_overflow(
					     (int64_t)a,
					     (int64_t)(b - hand_from_int(k, 0)),
					     &bits),
			     0))
		return false;
	sum->bits = (uint64_t)bits;
	return true;
}

#endif
