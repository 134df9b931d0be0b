/* SPDX-License-Identifier: MIT */
/*
 * The layouts that store a double as it is, and everything else under a mark
 * that few doubles have. They are macros, because value.h needs them in constant
 * expressions. The pictures are read as those of layout.h.
 *
 * nan-box, for n = 2. The mark is in the payload of a negative quiet NaN.
 *
 *	11111111 111111tt pppppppp ... pppppppp
 *
 * The others give up the doubles that begin with 1001: the negative ones from
 * 2^-767 to below 2^-511 in magnitude. In return they keep whole addresses.
 *
 *	1001tttt pppppppp pppppppp ... pppppppp pppppppp	high-box
 *	1001pppp ttttpppp pppppppp ... pppppppp pppppppp	mid-box
 *	1001pppp pppppppp pppppppp ... pppppttt pppppppp	low-box, for n = 3
 *
 * mid-box keeps MTE's tag in place. low-box rotates the pointer left by 8, and
 * so keeps its whole top byte: the mark lands on bits 55..52, which no arm64
 * address has, and the tag on bits that alignment leaves clear.
 */
#ifndef PTRTAG_BOX_H
#define PTRTAG_BOX_H

#include "base.h"

/* clang-format off */
/* nan-box: no word above the negative quiet NaN is a double. */
#define PTRTAG_NAN_LAST_DOUBLE_ UINT64_C(0xfff8000000000000)
#define PTRTAG_NAN_PTR_BITS_ 50

#define PTRTAG_HOLE_ 9 /* the top four bits of a double that needs a box */

#define PTRTAG_BY_BOX_(kind, nan, high, mid, low)                              \
	(((int)(kind) == (int)PTRTAG_NAN_BOX) * (nan) +                        \
	 ((int)(kind) == (int)PTRTAG_HIGH_BOX) * (high) +                      \
	 ((int)(kind) == (int)PTRTAG_MID_BOX) * (mid) +                        \
	 ((int)(kind) == (int)PTRTAG_LOW_BOX) * (low))

/* A word is no double if (word & test) == mark. */
#define PTRTAG_BOX_TEST_(kind)                                                 \
	(UINT64_MAX << PTRTAG_BY_BOX_(kind, PTRTAG_NAN_PTR_BITS_, 60, 60, 60))
#define PTRTAG_BOX_MARK_(kind)                                                 \
	((int)(kind) == (int)PTRTAG_NAN_BOX ? PTRTAG_BOX_TEST_(kind) :         \
					      (uint64_t)PTRTAG_HOLE_ << 60)

#define PTRTAG_BOX_TAG_SHIFT_(kind, n)                                         \
	PTRTAG_BY_BOX_(kind, PTRTAG_NAN_PTR_BITS_ - (int)(n), 56, 52, 8)
#define PTRTAG_BOX_TAG_MASK_(kind, n)                                          \
	((UINT64_C(1) << PTRTAG_BY_BOX_(kind, (int)(n), 4, 4, (int)(n))) - 1)

/* nan-box shifts out alignment, but only as far as 48-bit addresses need it. */
#define PTRTAG_NAN_DROP_(lacking, g)                                           \
	((lacking) < 0 ? 0 : (lacking) < (g) ? (lacking) : (g))
#define PTRTAG_BOX_PTR_SHIFT_(kind, n, g)                                      \
	PTRTAG_BY_BOX_(kind, -PTRTAG_NAN_DROP_((int)(n) - 2, (int)(g)), 0, 0, 8)

/* @by may be negative. */
#define PTRTAG_ROTATE_LEFT_(bits, by)                                          \
	((int)(by) != 0 ? (bits) << ((int)(by) & 63) | (bits) >> (-(int)(by) & 63) : \
		     (bits))

/* The pointer has the bits that neither the mark nor the tag takes. */
#define PTRTAG_BOX_KEPT_(taken, ptr_shift)                                     \
	PTRTAG_ROTATE_LEFT_(~(uint64_t)(taken), -(int)(ptr_shift))
/* clang-format on */

#endif
