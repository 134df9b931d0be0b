/* SPDX-License-Identifier: MIT */
/* Where each scheme puts each field. This is a part of scheme.h. */
#include "scheme.h"

#ifndef PTRTAG_LAYOUT_H
#define PTRTAG_LAYOUT_H

#define PTRTAG_HW_TAG_SHIFT_ 57
/* nan-box: no word above the negative quiet NaN is a double. */
#define PTRTAG_NAN_LAST_DOUBLE_ UINT64_C(0xfff8000000000000)
#define PTRTAG_NAN_PTR_BITS_ 50U
#define PTRTAG_NAN_INT_BITS_ 49U

PTRTAG_HELPER_ unsigned int
ptrtag_align_shift_(const struct ptrtag_needs *needs)
{
	return needs->align ? (unsigned int)__builtin_ctzll(needs->align) : 0;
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

PTRTAG_HELPER_ void ptrtag_place_nan_box_(struct ptrtag_scheme *s,
					  unsigned int align_shift)
{
	unsigned int room = PTRTAG_NAN_PTR_BITS_ - s->tag_bits;
	/* Shift out alignment only as far as 48-bit addresses need it. */
	unsigned int lacking = room < 48 ? 48 - room : 0;
	unsigned int drop = lacking < align_shift ? lacking : align_shift;

	s->ptr_shift = (int8_t)(0 - (int)drop);
	s->kept = ptrtag_low_mask_(room) << drop;
	s->tag_shift = (uint8_t)room;
	s->ptr_test = ~ptrtag_low_mask_(PTRTAG_NAN_PTR_BITS_);
	s->ptr_mark = s->ptr_test;
	s->int_test = ~ptrtag_low_mask_(PTRTAG_NAN_INT_BITS_);
	s->int_mark = PTRTAG_NAN_LAST_DOUBLE_ | UINT64_C(1)
							<< PTRTAG_NAN_INT_BITS_;
	s->int_zero = s->int_mark | UINT64_C(1) << (PTRTAG_NAN_INT_BITS_ - 1);
	s->int_bits = PTRTAG_NAN_INT_BITS_;
	s->int_shift = 0;
}

/* Pointers (t is the tag), integers and doubles share three low bits. */
PTRTAG_HELPER_ void ptrtag_place_self_tag_(struct ptrtag_scheme *s,
					   bool scanner_safe)
{
	s->kept = ~UINT64_C(7);
	s->tag_shift = scanner_safe ? 0 : 1;
	if (scanner_safe) { /* 0tt, 100, 101 */
		ptrtag_place_ints_(s, 3, 4, 4);
		s->int_test = 7;
		s->double_mark = 5;
	} else if (s->tag_bits == 2) { /* tt0, x11, 001 */
		ptrtag_place_ints_(s, 2, 3, 1);
		s->double_mark = 1;
	} else { /* 0t0, xx1, 100 */
		ptrtag_place_ints_(s, 1, 1, 5);
		s->double_mark = 4;
	}
}

/* Each mark lies outside its test, so no word is a pointer or an integer. */
PTRTAG_HELPER_ struct ptrtag_scheme ptrtag_no_scheme_(void)
{
	struct ptrtag_scheme s = PTRTAG_ZERO_;

	/* Not the low byte, where the scans take every mark to be zero. */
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

/* The tag must fit: see ptrtag_tag_room_(). */
PTRTAG_HELPER_ struct ptrtag_scheme
ptrtag_geometry_(enum ptrtag_kind kind, const struct ptrtag_needs *needs,
		 unsigned int word_bits)
{
	struct ptrtag_scheme s = PTRTAG_ZERO_;
	uint64_t word = ptrtag_low_mask_(word_bits);
	unsigned int n = needs->tag_bits, g = ptrtag_align_shift_(needs);
	unsigned int ints = needs->int_bits ? 1 : 0;

	s.kind = (uint8_t)kind;
	s.word_bits = (uint8_t)word_bits;
	s.tag_bits = (uint8_t)n;
	s.tag_mask = ptrtag_low_mask_(n);
	s.hardware_untag = needs->hardware_untag ? 1 : 0;
	s.offsets = needs->pool_bits ? 1 : 0;
	s.int_mark = 1; /* with no bit to test, nothing matches */
	if (ints)
		ptrtag_place_ints_(&s, 1, 1, 1);

	switch (kind) {
	case PTRTAG_LOW_BITS:
		s.kept = word & ~ptrtag_low_mask_(n + ints);
		/* A scanner needs the word to point into the first 2^n bytes. */
		if (ints && needs->scanner_safe)
			ptrtag_place_ints_(&s, n + 1, s.tag_mask + 1,
					   s.tag_mask + 1);
		else
			s.tag_shift = (uint8_t)ints;
		break;
	case PTRTAG_LOW_BYTE:
		s.ptr_shift = 8;
		s.kept = word >> 8;
		s.tag_shift = (uint8_t)ints;
		s.tag_mask = 0xffU >> ints;
		break;
	case PTRTAG_HIGH_BYTE:
		s.kept = word >> 8 & ~s.ptr_test;
		s.tag_shift = (uint8_t)(word_bits - 8);
		s.tag_mask = 0xff;
		break;
	case PTRTAG_HIGH_BITS:
		s.ptr_shift = (int8_t)((int)ints - (int)g);
		s.kept = word & ptrtag_low_mask_(word_bits - n - ints) << g;
		s.tag_shift = (uint8_t)(n ? word_bits - n : 0);
		break;
	case PTRTAG_MID_BITS:
	case PTRTAG_HW_TAG:
		s.tag_shift = (uint8_t)(kind == PTRTAG_HW_TAG ?
						PTRTAG_HW_TAG_SHIFT_ :
						56 - n);
		s.kept = ~(s.tag_mask << s.tag_shift | s.ptr_test);
		break;
	case PTRTAG_NAN_BOX:
		ptrtag_place_nan_box_(&s, g);
		break;
	case PTRTAG_SELF_TAG:
		ptrtag_place_self_tag_(&s, needs->scanner_safe);
		break;
	case PTRTAG_NO_SCHEME:
		break;
	}
	s.id = ptrtag_layout_id_(&s);
	return s;
}

/* The widest tag that the layout has a place for. */
PTRTAG_HELPER_ unsigned int ptrtag_tag_room_(enum ptrtag_kind kind,
					     const struct ptrtag_needs *needs,
					     unsigned int word_bits)
{
	unsigned int ints = needs->int_bits ? 1 : 0;

	switch (kind) {
	case PTRTAG_LOW_BITS:
	case PTRTAG_HIGH_BITS:
		return word_bits - 1 - ints;
	case PTRTAG_LOW_BYTE:
		return 8 - ints;
	case PTRTAG_HIGH_BYTE:
		return 8;
	case PTRTAG_MID_BITS:
		return 55;
	case PTRTAG_HW_TAG:
		return 6;
	case PTRTAG_NAN_BOX:
		return PTRTAG_NAN_PTR_BITS_ - 1;
	case PTRTAG_SELF_TAG:
		return 2;
	case PTRTAG_NO_SCHEME:
		break;
	}
	return 0;
}

PTRTAG_HELPER_ enum ptrtag_doubles ptrtag_doubles_held_(enum ptrtag_kind kind)
{
	if (kind == PTRTAG_NAN_BOX)
		return PTRTAG_DOUBLES_ALL;
	return kind == PTRTAG_SELF_TAG ? PTRTAG_DOUBLES_MOST :
					 PTRTAG_DOUBLES_NONE;
}

PTRTAG_HELPER_ enum ptrtag_misfit
ptrtag_misfit_(enum ptrtag_kind kind, const struct ptrtag_needs *needs,
	       unsigned int word_bits)
{
	bool ignorable = kind == PTRTAG_HIGH_BYTE || kind == PTRTAG_HW_TAG;
	bool interior = kind == PTRTAG_LOW_BITS || kind == PTRTAG_SELF_TAG;
	enum ptrtag_kind last = word_bits == 64 ? PTRTAG_LAST_KIND :
						  PTRTAG_HIGH_BITS;

	if (kind == PTRTAG_NO_SCHEME || kind > last)
		return PTRTAG_MISFIT_WORD;
	if (needs->pool_bits && (needs->hardware_untag || needs->scanner_safe))
		return PTRTAG_MISFIT_OFFSET;
	if (needs->doubles > ptrtag_doubles_held_(kind))
		return PTRTAG_MISFIT_DOUBLES;
	if (needs->hardware_untag ? !ignorable : kind == PTRTAG_HW_TAG)
		return PTRTAG_MISFIT_HARDWARE_UNTAG;
	if (needs->scanner_safe && !interior)
		return PTRTAG_MISFIT_SCANNER;
	if (needs->tag_bits > ptrtag_tag_room_(kind, needs, word_bits))
		return PTRTAG_MISFIT_TAG_BITS;
	if (needs->int_bits > ptrtag_geometry_(kind, needs, word_bits).int_bits)
		return PTRTAG_MISFIT_INT_BITS;
	return PTRTAG_FITS;
}

#endif
