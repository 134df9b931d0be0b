/* SPDX-License-Identifier: MIT */
/*
 * Needs, and the layout that each scheme gives them.
 *
 * With n tag bits and pointers aligned to 2^g bytes, in a 64-bit word:
 *
 *	low-bits	p | tag
 *	low-byte	p << 8 | tag
 *	high-byte	p | tag << 56
 *	high-bits	p >> g | tag << (64 - n)
 *	mid-bits	p | tag << (56 - n)
 *	hw-tag		p | tag << 57
 *	nan-box		0xfffc << 48 | tag << (50 - n) | p >> (0 to g)
 *	self-tag	p | tag << 1
 *
 * Integers take bit 0 in the first six. The all-zero word is NULL with tag 0,
 * but in nan-box it is the double +0.0.
 *
 * A layout depends on the needs alone, never on the platform. This file is
 * compiled into programs, so a released layout never changes.
 */
#ifndef PTRTAG_SCHEME_H
#define PTRTAG_SCHEME_H

#include "base.h"

enum ptrtag_addresses {
	PTRTAG_ADDRESSES_ANY,
	/* The program maps nothing above the default window. */
	PTRTAG_ADDRESSES_DEFAULT,
};

enum ptrtag_doubles {
	PTRTAG_DOUBLES_NONE,
	PTRTAG_DOUBLES_MOST, /* the caller boxes the rest */
	PTRTAG_DOUBLES_ALL,
};

/* Zero asks for nothing and promises nothing. */
struct ptrtag_needs {
	unsigned int tag_bits; /* all 2^n tags are for pointers */
	size_t align; /* of every pointer: a power of two, or 0 for 1 */
	enum ptrtag_addresses addresses;
	unsigned int int_bits; /* signed integers this wide fit in the word */
	enum ptrtag_doubles doubles;
	unsigned int untagged_heap; /* never runs with a tagging allocator */
	unsigned int hardware_untag; /* loads go through the word unmasked */
	unsigned int scanner_safe; /* conservative scanners can follow it */
	unsigned int pool_bits; /* words hold offsets into a pool of 2^n bytes */
	unsigned int reserved;
};

/* In the order of preference. */
enum ptrtag_kind {
	PTRTAG_NO_SCHEME,
	PTRTAG_LOW_BITS,
	PTRTAG_LOW_BYTE,
	PTRTAG_HIGH_BYTE,
	PTRTAG_HIGH_BITS,
	PTRTAG_MID_BITS,
	PTRTAG_HW_TAG,
	PTRTAG_NAN_BOX,
	PTRTAG_SELF_TAG,
};

#define PTRTAG_LAST_KIND PTRTAG_SELF_TAG

/*
 * A layout. Read it freely, but get one only from ptrtag_select(),
 * ptrtag_choose() or ptrtag_layout().
 */
struct ptrtag_scheme {
	uint64_t id; /* two builds can exchange words if theirs are equal */
	uint64_t kept; /* the bits of a pointer that survive */
	uint64_t tag_mask; /* tag = word >> tag_shift & tag_mask */
	uint64_t ptr_test, ptr_mark; /* a pointer: (word & test) == mark */
	uint64_t int_test, int_mark; /* an integer, likewise */
	uint64_t int_zero; /* the word for the integer 0 */
	uint8_t kind;
	uint8_t word_bits;
	uint8_t tag_bits, tag_shift;
	uint8_t int_bits, int_shift;
	int8_t ptr_shift; /* how far left the pointer moves */
	uint8_t double_mark; /* self-tag: the low three bits of a double */
	uint8_t hardware_untag;
	uint8_t offsets; /* its pointers are offsets or references into a pool */
	uint8_t reserved[6];
};

/* Why a scheme cannot meet the needs, whatever the platform's addresses. */
enum ptrtag_misfit {
	PTRTAG_FITS,
	PTRTAG_MISFIT_WORD,
	PTRTAG_MISFIT_OFFSET,
	PTRTAG_MISFIT_DOUBLES,
	PTRTAG_MISFIT_HARDWARE_UNTAG,
	PTRTAG_MISFIT_SCANNER,
	PTRTAG_MISFIT_TAG_BITS,
	PTRTAG_MISFIT_INT_BITS,
};

#include "layout.h"

/*
 * The one rule: a scheme is safe for pointers that may have @bits set when it
 * keeps them all. Returns those that it would lose.
 */
PTRTAG_INLINE uint64_t ptrtag_lost_bits(struct ptrtag_scheme s, uint64_t bits)
{
	return bits & ~s.kept;
}

/*
 * The layout of @kind in this program, without asking whether it is safe here.
 * If it cannot meet the needs, its kind is PTRTAG_NO_SCHEME: nothing packs, and
 * no word is of any type. Constant arguments make it a compile-time constant.
 */
PTRTAG_INLINE struct ptrtag_scheme
ptrtag_layout(enum ptrtag_kind kind, const struct ptrtag_needs *needs)
{
	if (ptrtag_misfit_(kind, needs, PTRTAG_WORD_BITS))
		return ptrtag_no_scheme_();
	return ptrtag_geometry_(kind, needs, PTRTAG_WORD_BITS);
}

/* "low-bits" and so on; "none" for anything that is not a scheme. */
PTRTAG_API const char *ptrtag_kind_name(enum ptrtag_kind kind);

/* PTRTAG_NO_SCHEME if no scheme has that name. */
PTRTAG_API enum ptrtag_kind ptrtag_kind_by_name(const char *name);

PTRTAG_INLINE const char *ptrtag_name(struct ptrtag_scheme s)
{
	return ptrtag_kind_name((enum ptrtag_kind)s.kind);
}

#endif
