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
 * Moves @bits left, or right if @by is negative. The bits that leave the word
 * must be clear, or be masked off afterwards: a rotation needs no branch on a
 * run-time direction, while compilers only see through constant shifts.
 */
PTRTAG_HELPER_ uintptr_t ptrtag_move_(uintptr_t bits, int by)
{
	unsigned int left = (unsigned int)by % PTRTAG_WORD_BITS;

	if (__builtin_constant_p(by))
		return by < 0 ? bits >> -by : bits << by;
	return bits << left | bits >> (0U - left) % PTRTAG_WORD_BITS;
}

/* Whether ptrtag_pack() would take this pointer and this tag. */
PTRTAG_INLINE bool ptrtag_fits(struct ptrtag_scheme s, const void *p,
			       uintptr_t tag)
{
	return !ptrtag_lost_bits(s, (uintptr_t)p) && !(tag >> s.tag_bits);
}

/* For a pointer and a tag that are known to fit; undefined otherwise. */
PTRTAG_INLINE ptrtag_word ptrtag_pack_unchecked(struct ptrtag_scheme s,
						const void *p, uintptr_t tag)
{
	PTRTAG_ASSUME_(ptrtag_fits(s, p, tag));
	return ptrtag_word_(ptrtag_move_((uintptr_t)p, s.ptr_shift) |
			    tag << s.tag_shift | (uintptr_t)s.ptr_mark);
}

/* Returns false, and leaves *@w alone, rather than drop a bit. */
PTRTAG_INLINE __attribute__((warn_unused_result)) bool
ptrtag_pack(struct ptrtag_scheme s, const void *p, uintptr_t tag,
	    ptrtag_word *w)
{
	if (__builtin_expect(!ptrtag_fits(s, p, tag), 0))
		return false;
	*w = ptrtag_pack_unchecked(s, p, tag);
	return true;
}

/* False for an integer or a double. */
PTRTAG_INLINE bool ptrtag_is_ptr(struct ptrtag_scheme s, ptrtag_word w)
{
	return (w.bits & (uintptr_t)s.ptr_test) == (uintptr_t)s.ptr_mark;
}

/* The word must hold a pointer. */
PTRTAG_INLINE uintptr_t ptrtag_tag(struct ptrtag_scheme s, ptrtag_word w)
{
	return w.bits >> s.tag_shift & (uintptr_t)s.tag_mask;
}

/* The word must hold a pointer. */
PTRTAG_INLINE void *ptrtag_ptr(struct ptrtag_scheme s, ptrtag_word w)
{
	return (void *)(ptrtag_move_(w.bits, -s.ptr_shift) & (uintptr_t)s.kept);
}

/*
 * @p without its allocator's tag, to compare with an address that has lost
 * it, such as si_addr. Never pass the result to free().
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
