/* SPDX-License-Identifier: MIT */
/*
 * Pointers in the word. A pointer comes back bit for bit, with any tag that
 * its allocator gave it. Everything here is async-signal-safe.
 */
#ifndef PTRTAG_WORD_H
#define PTRTAG_WORD_H

#include "scheme.h"

/* A struct, so that it cannot be mistaken for an integer or a pointer. */
typedef struct ptrtag_word {
	uintptr_t bits;
} ptrtag_word;

PTRTAG_HELPER_ ptrtag_word ptrtag_word_(uintptr_t bits)
{
	ptrtag_word w = { bits };

	return w;
}

/*
 * Moves @bits left, or right if @by is negative. It rotates: that needs no
 * branch on a run-time direction. But compilers only see through shifts, so a
 * constant scheme shifts, unless its pointer wraps round the word.
 */
PTRTAG_HELPER_ uintptr_t ptrtag_move_(struct ptrtag_scheme s, uintptr_t bits,
				      int by)
{
	unsigned int left = (unsigned int)by % PTRTAG_WORD_BITS;
	bool wraps = s.ptr_shift > 0 && s.kept >> 63;

	if (__builtin_constant_p(by) && !wraps)
		return by < 0 ? bits >> -by : bits << by;
	return bits << left | bits >> (0U - left) % PTRTAG_WORD_BITS;
}

/*
 * Whether (w & test) == mark. A constant test is shifted down first, so that no
 * 64-bit constants need loading.
 */
PTRTAG_HELPER_ bool ptrtag_matches_(ptrtag_word w, uintptr_t test,
				    uintptr_t mark)
{
	if (__builtin_constant_p(test) && test && !(test & 0xff)) {
		int by = __builtin_ctzll(test);

		return (w.bits >> by & test >> by) == mark >> by;
	}
	return (w.bits & test) == mark;
}

/* The word for a null pointer with this tag. */
PTRTAG_HELPER_ uintptr_t ptrtag_marks_(struct ptrtag_scheme s, uintptr_t tag)
{
	return tag << s.tag_shift | (uintptr_t)s.ptr_mark;
}

/* The bits that tell whether a word is a pointer, and which tag it has. */
PTRTAG_HELPER_ uintptr_t ptrtag_type_bits_(struct ptrtag_scheme s)
{
	return (uintptr_t)(s.tag_mask << s.tag_shift | s.ptr_test);
}

/* Return: the largest tag; the smallest is 0. */
PTRTAG_INLINE uintptr_t ptrtag_tag_max(struct ptrtag_scheme s)
{
	return (uintptr_t)ptrtag_low_mask_(s.tag_bits);
}

/* Return: whether ptrtag_pack() would take this pointer and this tag. */
PTRTAG_INLINE bool ptrtag_fits(struct ptrtag_scheme s, const void *p,
			       uintptr_t tag)
{
	/* Without a scheme there are no tags at all, not even 0. */
	return !ptrtag_lost_bits(s, (uintptr_t)p) &&
	       tag < (uintptr_t)(s.kind != PTRTAG_NO_SCHEME) << s.tag_bits;
}

/* Return: whether the word holds a pointer, and not an integer or a double. */
PTRTAG_INLINE bool ptrtag_is_ptr(struct ptrtag_scheme s, ptrtag_word w)
{
	return ptrtag_matches_(w, (uintptr_t)s.ptr_test, (uintptr_t)s.ptr_mark);
}

/*
 * The word must hold a pointer.
 * Return: its tag.
 */
PTRTAG_INLINE uintptr_t ptrtag_tag(struct ptrtag_scheme s, ptrtag_word w)
{
	PTRTAG_ASSERT_(ptrtag_is_ptr(s, w));
	return w.bits >> s.tag_shift & (uintptr_t)s.tag_mask;
}

/*
 * The word must hold a pointer.
 * Return: that pointer.
 */
PTRTAG_INLINE void *ptrtag_ptr(struct ptrtag_scheme s, ptrtag_word w)
{
	PTRTAG_ASSERT_(ptrtag_is_ptr(s, w));
	return (void *)(ptrtag_move_(s, w.bits, -s.ptr_shift) &
			(uintptr_t)s.kept);
}

/*
 * Takes any word. @tag must fit the tag's bits.
 * Return: whether the word is a pointer with that tag.
 */
PTRTAG_INLINE bool ptrtag_has_tag(struct ptrtag_scheme s, ptrtag_word w,
				  uintptr_t tag)
{
	PTRTAG_ASSERT_(!(tag >> s.tag_bits));
	return ptrtag_matches_(w, ptrtag_type_bits_(s), ptrtag_marks_(s, tag));
}

/*
 * ptrtag_ptr() for a word that is known to have @tag. The tag is subtracted,
 * not masked, so a constant one becomes part of the address of a load.
 *
 * Return: the pointer.
 */
PTRTAG_INLINE void *ptrtag_ptr_as(struct ptrtag_scheme s, ptrtag_word w,
				  uintptr_t tag)
{
	uintptr_t marks = ptrtag_marks_(s, tag);

	PTRTAG_ASSERT_(ptrtag_has_tag(s, w, tag));
	return (void *)(ptrtag_move_(s, w.bits, -s.ptr_shift) -
			ptrtag_move_(s, marks, -s.ptr_shift));
}

/*
 * With hardware_untag the result is the word itself, tag and all: do not free
 * it or compare it.
 *
 * Return: an address to load from or store to.
 */
PTRTAG_INLINE void *ptrtag_deref(struct ptrtag_scheme s, ptrtag_word w)
{
	PTRTAG_ASSERT_(ptrtag_is_ptr(s, w));
	return s.hardware_untag ? (void *)w.bits : ptrtag_ptr(s, w);
}

/*
 * Tells the compiler that these bits are clear, so it can see that unpacking
 * undoes packing.
 */
PTRTAG_HELPER_ void ptrtag_assume_clear_(uintptr_t bits, uintptr_t mask)
{
#ifdef __clang__
	/*
	 * As two assumptions: clang turns a single one into a comparison of
	 * pointers, and then ignores it. Without the inner brackets, clang 19
	 * joins them again.
	 */
	const uintptr_t even = UINTPTR_MAX / 3;

	__builtin_assume(!(bits & (mask & even)));
	__builtin_assume(!(bits & (mask & ~even)));
#else
	if (bits & mask)
		__builtin_unreachable();
#endif
}

/*
 * For a pointer and a tag that are known to fit; undefined otherwise.
 * Return: the word.
 */
PTRTAG_INLINE ptrtag_word ptrtag_pack_unchecked(struct ptrtag_scheme s,
						const void *p, uintptr_t tag)
{
	uintptr_t bits = (uintptr_t)p;

	PTRTAG_ASSERT_(ptrtag_fits(s, p, tag));
	ptrtag_assume_clear_(bits, ~(uintptr_t)s.kept);
	ptrtag_assume_clear_(tag, ~ptrtag_tag_max(s));
	return ptrtag_word_(ptrtag_move_(s, bits, s.ptr_shift) |
			    ptrtag_marks_(s, tag));
}

/*
 * Puts @p and @tag into *@w.
 * Return: false, with *@w left alone, rather than drop a bit.
 */
PTRTAG_CHECKED_ ptrtag_pack(struct ptrtag_scheme s, const void *p,
			    uintptr_t tag, ptrtag_word *w)
{
	if (PTRTAG_RARELY_(!ptrtag_fits(s, p, tag)))
		return false;
	*w = ptrtag_pack_unchecked(s, p, tag);
	return true;
}

/* Return: whether two words are the same value, bit for bit. */
PTRTAG_INLINE bool ptrtag_same(ptrtag_word a, ptrtag_word b)
{
	return a.bits == b.bits;
}

/*
 * For comparing with an address that has lost its tag, such as si_addr. Never
 * pass the result to free().
 *
 * Return: @p without its allocator's tag.
 */
PTRTAG_INLINE uintptr_t ptrtag_address(const void *p)
{
#if defined(__x86_64__) || defined(__aarch64__) || defined(__riscv)
	return (uintptr_t)((uintptr_t)p & ptrtag_low_mask_(56));
#else
	return (uintptr_t)p; /* the top byte may be part of the address */
#endif
}

#endif
