/* SPDX-License-Identifier: MIT */
/*
 * Schemes, their kinds and their layouts. A scheme is a way to keep a pointer and
 * a tag in one word. Its kind names the way, and its layout gives the exact bits
 * for some needs, which <ptrtag/layout.h> draws.
 *
 * A layout depends on the needs alone, never on the platform. It is compiled
 * into programs, so a released layout never changes.
 */
#ifndef PTRTAG_SCHEME_H
#define PTRTAG_SCHEME_H

#include "needs.h"

/*
 * A row for each kind, in the order of preference:
 *
 *	kind, number, identifier, name, narrowest word, most tag bits,
 *	widest integer, low bits that must be clear in a pointer,
 *	doubles held (NONE, MOST, ALL, or ONLY: most, and is no use without),
 *	whether hardware can ignore the tag (NEVER, MAYBE or ONLY),
 *	whether the word points into the object
 *
 * Programs and ELF notes hold the number, so it never changes, and a new kind
 * takes the next one wherever its row stands. @word is the word's width, and @n
 * the tag's. @ints is 1 if integers are needed, and @scans if scanner_safe is.
 */
/* clang-format off */
#define PTRTAG_EACH_SCHEME_(row, ...) \
	row(PTRTAG_LOW_BITS,  1,  low_bits,  "low-bits",  32, word - 1 - ints, word - 1 - scans * n,    n + ints, NONE, NEVER, true,  __VA_ARGS__) \
	row(PTRTAG_LOW_BYTE,  2,  low_byte,  "low-byte",  32, 8 - ints,        word - 1,                0U,       NONE, NEVER, false, __VA_ARGS__) \
	row(PTRTAG_HIGH_BYTE, 3,  high_byte, "high-byte", 32, 8U,              word - 1,                ints,     NONE, MAYBE, false, __VA_ARGS__) \
	row(PTRTAG_HIGH_BITS, 4,  high_bits, "high-bits", 32, word - 1 - ints, word - 1,                0U,       NONE, NEVER, false, __VA_ARGS__) \
	row(PTRTAG_MID_BITS,  5,  mid_bits,  "mid-bits",  64, 55U,             63U,                     ints,     NONE, NEVER, false, __VA_ARGS__) \
	row(PTRTAG_HW_TAG,    6,  hw_tag,    "hw-tag",    64, 6U,              63U,                     ints,     NONE, ONLY,  false, __VA_ARGS__) \
	row(PTRTAG_NAN_BOX,   7,  nan_box,   "nan-box",   64, 49U,             49U,                     0U,       ALL,  NEVER, false, __VA_ARGS__) \
	row(PTRTAG_SELF_TAG,  8,  self_tag,  "self-tag",  64, 2U,              scans ? 61 : 63 - n / 2, 3U,       MOST, NEVER, true,  __VA_ARGS__) \
	row(PTRTAG_HIGH_BOX,  9,  high_box,  "high-box",  64, 4U,              0U,                      0U,       ONLY, NEVER, false, __VA_ARGS__) \
	row(PTRTAG_MID_BOX,   10, mid_box,   "mid-box",   64, 4U,              0U,                      0U,       ONLY, NEVER, false, __VA_ARGS__) \
	row(PTRTAG_LOW_BOX,   11, low_box,   "low-box",   64, 4U,              0U,                      n,        ONLY, NEVER, false, __VA_ARGS__)

#define PTRTAG_ENUMERATOR_(kind, number, ...) kind = number,
#define PTRTAG_PLUS_ONE_(...) + 1

/* PTRTAG_LOW_BITS for "low-bits", and so on. */
enum ptrtag_kind {
	PTRTAG_NO_SCHEME,
	PTRTAG_EACH_SCHEME_(PTRTAG_ENUMERATOR_, 0)
	/* The highest number, which says nothing of preference. */
	PTRTAG_LAST_KIND = 0 PTRTAG_EACH_SCHEME_(PTRTAG_PLUS_ONE_, 0)
};
/* clang-format on */

/* A set of kinds is a mask of these bits. */
#define PTRTAG_KIND_BIT(kind) (1U << (kind))
#define PTRTAG_ALL_KINDS ((2U << PTRTAG_LAST_KIND) - 2)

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
	int8_t ptr_shift; /* how far left the pointer is rotated */
	uint8_t double_mark; /* self-tag: the low three bits of a double */
	uint8_t hardware_untag;
	uint8_t offsets; /* its pointers are offsets or references into a pool */
	uint8_t reserved[6];
};

#include "layout.h"
#include "misfit.h"

/*
 * The one rule: a scheme is safe for pointers that may have @bits set when it
 * keeps them all.
 *
 * Return: those of @bits that it would lose.
 */
PTRTAG_INLINE uint64_t ptrtag_lost_bits(struct ptrtag_scheme s, uint64_t bits)
{
	return bits & ~s.kept;
}

/*
 * Does not ask whether the scheme is safe here; ptrtag_verify() does. Constant
 * arguments make it a compile-time constant.
 *
 * Return: the layout of @kind in this program. If it cannot meet the needs, its
 * kind is PTRTAG_NO_SCHEME: nothing packs, and no word is of any type.
 */
PTRTAG_INLINE struct ptrtag_scheme
ptrtag_layout(enum ptrtag_kind kind, const struct ptrtag_needs *needs)
{
	if (ptrtag_misfit_(kind, needs, PTRTAG_WORD_BITS))
		return ptrtag_no_scheme_();
	return ptrtag_geometry_(kind, needs, PTRTAG_WORD_BITS);
}

/* Return: "low-bits" and so on; "none" for anything that is not a scheme. */
PTRTAG_API const char *ptrtag_kind_name(enum ptrtag_kind kind);

/* Return: the kind, or PTRTAG_NO_SCHEME if no scheme has that name. */
PTRTAG_API enum ptrtag_kind ptrtag_kind_by_name(const char *name);

/* Return: the name of its kind, such as "low-bits". */
PTRTAG_INLINE const char *ptrtag_name(struct ptrtag_scheme s)
{
	return ptrtag_kind_name((enum ptrtag_kind)s.kind);
}

#endif
