/* SPDX-License-Identifier: MIT */
/*
 * Where each scheme puts each field. This is a part of scheme.h.
 *
 * The pictures show a 64-bit word, with bit 63 on the left, for n tag bits and
 * pointers aligned to 2^g bytes. A p is a bit of the pointer, t of the tag, i
 * of an integer and d of a double. Unless a picture says otherwise, the word 0
 * is NULL with tag 0, and integers, if they are needed, are:
 *
 *	iiiiiiii iiiiiiii ... iiiiiiii iiiiiii1
 *
 * Each ptrtag_place_*_() gets a scheme that has its tag's width, and those
 * integers, filled in.
 */
#include "scheme.h"

#ifndef PTRTAG_LAYOUT_H
#define PTRTAG_LAYOUT_H

#include "box.h"

#define PTRTAG_HW_TAG_SHIFT_ 57
#define PTRTAG_NAN_INT_BITS_ 49U

/* The g of the pictures. */
PTRTAG_HELPER_ unsigned int
ptrtag_align_shift_(const struct ptrtag_needs *needs)
{
	return needs->align ? (unsigned int)__builtin_ctzll(needs->align) : 0;
}

/* How many low bits the mark of an integer takes from a pointer's word. */
PTRTAG_HELPER_ unsigned int
ptrtag_int_mark_bits_(const struct ptrtag_needs *needs)
{
	return needs->int_bits ? 1 : 0;
}

/* An integer is i << @shift | @mark, and a pointer has @ptr_test clear. */
PTRTAG_HELPER_ void ptrtag_place_ints_(struct ptrtag_scheme *s,
				       unsigned int shift, uint64_t mark,
				       uint64_t ptr_test)
{
	s->int_shift = (uint8_t)shift;
	s->int_bits = (uint8_t)(s->word_bits - shift);
	s->int_test = mark;
	s->int_mark = mark;
	s->int_zero = mark;
	s->ptr_test = ptr_test;
}

/*
 * low-bits, for n = 2. The tag takes bits that alignment leaves clear.
 *
 *	pppppppp ... pppppptt
 *	pppppppp ... ppppptt0	beside integers
 *	pppppppp ... ppppp0tt	beside integers, for a scanner
 *	iiiiiiii ... iiiii100	and its integers
 */
PTRTAG_HELPER_ void ptrtag_place_low_bits_(struct ptrtag_scheme *s,
					   const struct ptrtag_needs *needs)
{
	unsigned int ints = ptrtag_int_mark_bits_(needs);

	s->kept = ptrtag_low_mask_(s->word_bits) &
		  ~ptrtag_low_mask_(s->tag_bits + ints);
	/* A scanner needs the word to point into the first 2^n bytes. */
	if (ints && needs->scanner_safe)
		ptrtag_place_ints_(s, s->tag_bits + 1U, s->tag_mask + 1,
				   s->tag_mask + 1);
	else
		s->tag_shift = (uint8_t)ints;
}

/*
 * low-byte. The pointer moves up, and loses its top byte.
 *
 *	pppppppp ... pppppppp tttttttt
 *	pppppppp ... pppppppp ttttttt0	beside integers
 */
PTRTAG_HELPER_ void ptrtag_place_low_byte_(struct ptrtag_scheme *s,
					   const struct ptrtag_needs *needs)
{
	s->ptr_shift = 8;
	s->kept = ptrtag_low_mask_(s->word_bits) >> 8;
	s->tag_shift = (uint8_t)ptrtag_int_mark_bits_(needs);
	s->tag_mask = 0xffU >> s->tag_shift;
}

/*
 * high-byte. The pointer stays where it is.
 *
 *	tttttttt pppppppp ... pppppppp
 *	tttttttt pppppppp ... ppppppp0	beside integers
 */
PTRTAG_HELPER_ void ptrtag_place_high_byte_(struct ptrtag_scheme *s,
					    const struct ptrtag_needs *needs)
{
	(void)needs;
	s->kept = ptrtag_low_mask_(s->word_bits) >> 8 & ~s->ptr_test;
	s->tag_shift = (uint8_t)(s->word_bits - 8);
	s->tag_mask = 0xff;
}

/*
 * high-bits, for n = 11. The pointer moves down by g, dropping its clear bits.
 *
 *	tttttttt tttppppp ... pppppppp
 *	tttttttt tttppppp ... ppppppp0	beside integers, by g - 1
 */
PTRTAG_HELPER_ void ptrtag_place_high_bits_(struct ptrtag_scheme *s,
					    const struct ptrtag_needs *needs)
{
	unsigned int n = s->tag_bits, g = ptrtag_align_shift_(needs);
	unsigned int ints = ptrtag_int_mark_bits_(needs);

	s->ptr_shift = (int8_t)((int)ints - (int)g);
	s->kept = ptrtag_low_mask_(s->word_bits) &
		  ptrtag_low_mask_(s->word_bits - n - ints) << g;
	s->tag_shift = (uint8_t)(n ? s->word_bits - n : 0);
}

/* The pointer stays where it is, and has a hole for the tag at @shift. */
PTRTAG_HELPER_ void ptrtag_place_hole_(struct ptrtag_scheme *s,
				       unsigned int shift)
{
	s->tag_shift = (uint8_t)shift;
	s->kept = ~(s->tag_mask << shift | s->ptr_test);
}

/*
 * mid-bits, for n = 5. The top byte is kept, for an allocator's tag.
 *
 *	pppppppp tttttppp pppppppp ... pppppppp
 */
PTRTAG_HELPER_ void ptrtag_place_mid_bits_(struct ptrtag_scheme *s,
					   const struct ptrtag_needs *needs)
{
	(void)needs;
	ptrtag_place_hole_(s, 56U - s->tag_bits);
}

/*
 * hw-tag, for n = 6. These are the bits that LAM ignores.
 *
 *	pttttttp pppppppp ... pppppppp
 */
PTRTAG_HELPER_ void ptrtag_place_hw_tag_(struct ptrtag_scheme *s,
					 const struct ptrtag_needs *needs)
{
	(void)needs;
	ptrtag_place_hole_(s, PTRTAG_HW_TAG_SHIFT_);
}

/* box.h draws these. A double is itself, so the word 0 is +0.0. */
PTRTAG_HELPER_ void ptrtag_place_box_(struct ptrtag_scheme *s,
				      const struct ptrtag_needs *needs)
{
	s->ptr_test = PTRTAG_BOX_TEST_(s->kind);
	s->ptr_mark = PTRTAG_BOX_MARK_(s->kind);
	s->tag_shift = (uint8_t)PTRTAG_BOX_TAG_SHIFT_(s->kind, s->tag_bits);
	s->tag_mask = PTRTAG_BOX_TAG_MASK_(s->kind, s->tag_bits);
	s->ptr_shift = (int8_t)PTRTAG_BOX_PTR_SHIFT_(
		s->kind, s->tag_bits, ptrtag_align_shift_(needs));
	s->kept = PTRTAG_BOX_KEPT_(s->ptr_test | s->tag_mask << s->tag_shift,
				   s->ptr_shift);
}

#define ptrtag_place_high_box_ ptrtag_place_box_
#define ptrtag_place_mid_box_ ptrtag_place_box_
#define ptrtag_place_low_box_ ptrtag_place_box_

/*
 * nan-box has room for integers too.
 *
 *	dddddddd dddddddd dddddddd ... dddddddd	up to 0xfff8 << 48
 *	11111111 1111101i iiiiiiii ... iiiiiiii	with its sign bit inverted
 */
PTRTAG_HELPER_ void ptrtag_place_nan_box_(struct ptrtag_scheme *s,
					  const struct ptrtag_needs *needs)
{
	ptrtag_place_box_(s, needs);
	s->int_test = ~ptrtag_low_mask_(PTRTAG_NAN_INT_BITS_);
	s->int_mark = PTRTAG_NAN_LAST_DOUBLE_ | UINT64_C(1)
							<< PTRTAG_NAN_INT_BITS_;
	s->int_zero = s->int_mark | UINT64_C(1) << (PTRTAG_NAN_INT_BITS_ - 1);
	s->int_bits = PTRTAG_NAN_INT_BITS_;
	s->int_shift = 0;
}

/*
 * self-tag. The three low bits tell the types apart, and double.h says how a
 * double comes to end in its own three.
 *
 *			n up to 1	n = 2		for a scanner
 *	pointer		... ppppp0t0	... ppppptt0	... ppppp0tt
 *	integer		... iiiiiii1	... iiiiii11	... iiiii100
 *	double		... ddddd100	... ddddd001	... ddddd101
 */
PTRTAG_HELPER_ void ptrtag_place_self_tag_(struct ptrtag_scheme *s,
					   const struct ptrtag_needs *needs)
{
	s->kept = ~UINT64_C(7);
	s->tag_shift = needs->scanner_safe ? 0 : 1;
	if (needs->scanner_safe) {
		ptrtag_place_ints_(s, 3, 4, 4);
		s->int_test = 7;
		s->double_mark = 5;
	} else if (s->tag_bits == 2) {
		ptrtag_place_ints_(s, 2, 3, 1);
		s->double_mark = 1;
	} else {
		ptrtag_place_ints_(s, 1, 1, 5);
		s->double_mark = 4;
	}
}

/* Each mark lies outside its test, so no word is a pointer or an integer. */
PTRTAG_HELPER_ struct ptrtag_scheme ptrtag_no_scheme_(void)
{
	struct ptrtag_scheme s = PTRTAG_ZERO_;

	/* Beyond the low byte too, or the scans would take the mark to be zero. */
	s.ptr_test = 0x101;
	s.ptr_mark = 2;
	s.int_mark = 1;
	return s;
}

/* The fields that the others follow from, side by side. */
PTRTAG_HELPER_ uint64_t ptrtag_layout_id_(const struct ptrtag_scheme *s)
{
	return (uint64_t)s->kind << 48 | (uint64_t)s->word_bits << 40 |
	       (uint64_t)s->tag_bits << 32 | (uint64_t)s->tag_shift << 24 |
	       (uint64_t)(uint8_t)s->ptr_shift << 16 |
	       (uint64_t)s->int_shift << 8 | (uint64_t)s->offsets << 1 |
	       s->hardware_untag;
}

/* clang-format off */
#define PTRTAG_PLACE_(kind, number, id, ...)                                   \
	case kind:                                                             \
		ptrtag_place_##id##_(&s, needs);                               \
		break;
/* clang-format on */

/* The layout of @kind, which must have room for the tag: see ptrtag_misfit_(). */
PTRTAG_HELPER_ struct ptrtag_scheme
ptrtag_geometry_(enum ptrtag_kind kind, const struct ptrtag_needs *needs,
		 unsigned int word_bits)
{
	struct ptrtag_scheme s = PTRTAG_ZERO_;

	s.kind = (uint8_t)kind;
	s.word_bits = (uint8_t)word_bits;
	s.tag_bits = (uint8_t)needs->tag_bits;
	s.tag_mask = ptrtag_low_mask_(needs->tag_bits);
	s.hardware_untag = needs->hardware_untag ? 1 : 0;
	s.offsets = needs->pool_bits ? 1 : 0;
	s.int_mark = 1; /* outside int_test, so that no word is an integer */
	if (needs->int_bits)
		ptrtag_place_ints_(&s, 1, 1, 1);

	switch (kind) {
		/* NOLINTNEXTLINE(bugprone-branch-clone): the boxes share a function */
		PTRTAG_EACH_SCHEME_(PTRTAG_PLACE_, 0)
	case PTRTAG_NO_SCHEME:
		break;
	}
	s.id = ptrtag_layout_id_(&s);
	return s;
}

#endif
