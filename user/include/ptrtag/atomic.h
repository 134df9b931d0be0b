/* SPDX-License-Identifier: MIT */
/*
 * An atomic pointer with a counter, against the ABA error in lock-free code.
 *
 *	ptrtag_snapshot top = ptrtag_atomic_load(&stack);
 *
 *	do
 *		node->next = ptrtag_atomic_ptr(top);
 *	while (!ptrtag_atomic_swap(&stack, &top, node));
 *
 * The counter takes every bit that no pointer can have set on this host. If
 * those are too few, it takes a second word, and both are swapped at once.
 */
#ifndef PTRTAG_ATOMIC_H
#define PTRTAG_ATOMIC_H

#include "choose.h"

/* The members are private. */
struct ptrtag_atomic {
	__attribute__((aligned(2 * __SIZEOF_POINTER__))) uintptr_t word;
	uintptr_t wide_count;
	uintptr_t spare; /* the counter's bits in the word; 0 if it has its own */
	uintptr_t kept; /* the other bits, ready for use */
	uintptr_t lock; /* only where the CPU cannot swap two words */
};

/* The pointer and the count, as a thread last saw them. The members are private. */
typedef struct ptrtag_snapshot {
	uintptr_t word, wide_count, spare, kept;
} ptrtag_snapshot;

PTRTAG_API int ptrtag_atomic_init_(struct ptrtag_atomic *atomic,
				   const struct ptrtag_needs *needs,
				   struct ptrtag_abi_ abi);
PTRTAG_API bool ptrtag_atomic_swap_(struct ptrtag_atomic *atomic,
				    uintptr_t word, uintptr_t wide_count,
				    uintptr_t p);

/*
 * Makes it NULL, with a count of 0. needs->tag_bits is the narrowest counter
 * that you can trust, from 1 to PTRTAG_WORD_BITS. Besides, the needs may only
 * make promises: align, addresses and untagged_heap.
 *
 * Return: 0, or a negative errno.
 * -EINVAL: the needs are not as above.
 * -E2BIG: a need is set that this library is too old to know.
 */
PTRTAG_INLINE int ptrtag_atomic_init(struct ptrtag_atomic *atomic,
				     const struct ptrtag_needs *needs)
{
	return ptrtag_atomic_init_(atomic, needs, ptrtag_this_abi_());
}

/* Return: how wide the counter came out. */
PTRTAG_INLINE unsigned int
ptrtag_atomic_counter_bits(const struct ptrtag_atomic *atomic)
{
	return atomic->spare ?
		       (unsigned int)__builtin_popcountll(atomic->spare) :
		       PTRTAG_WORD_BITS;
}

/*
 * Return: false if it needs two words, and the CPU cannot swap two: it then has
 * a spinlock.
 */
PTRTAG_API bool ptrtag_atomic_is_lock_free(const struct ptrtag_atomic *atomic);

/*
 * Return: whether @p may be stored, as every pointer that keeps the promises
 * may.
 */
PTRTAG_INLINE bool ptrtag_atomic_fits(const struct ptrtag_atomic *atomic,
				      const void *p)
{
	return !((uintptr_t)p & atomic->spare);
}

/*
 * An acquiring load. The count is read first, so if the two words do not belong
 * together, the count is stale, and a swap fails.
 *
 * Return: the pointer and the count.
 */
PTRTAG_INLINE ptrtag_snapshot
ptrtag_atomic_load(const struct ptrtag_atomic *atomic)
{
	ptrtag_snapshot seen;

	seen.wide_count =
		__atomic_load_n(&atomic->wide_count, __ATOMIC_ACQUIRE);
	seen.word = __atomic_load_n(&atomic->word, __ATOMIC_ACQUIRE);
	seen.spare = atomic->spare;
	seen.kept = atomic->kept;
	return seen;
}

/* Return: the snapshot's pointer. */
PTRTAG_INLINE void *ptrtag_atomic_ptr(ptrtag_snapshot seen)
{
	return (void *)(seen.word & seen.kept);
}

/*
 * Return: how many swaps have succeeded, modulo 2^ptrtag_atomic_counter_bits().
 */
PTRTAG_INLINE uintptr_t ptrtag_atomic_count(ptrtag_snapshot seen)
{
	uintptr_t count = seen.wide_count, next = 1;

	/* In the word it runs downwards, and its bits need not be side by side. */
	for (uintptr_t rest = seen.spare; rest; rest &= rest - 1, next <<= 1)
		if (~seen.word & rest & (0 - rest))
			count |= next;
	return count;
}

/* ThreadSanitizer cannot see into the library, so it is shown the ordering here. */
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define PTRTAG_UNDER_TSAN_
#endif
#endif
#if defined(__SANITIZE_THREAD__) || defined(PTRTAG_UNDER_TSAN_)
#define PTRTAG_SHOW_ORDER_(atomic) \
	((void)__atomic_fetch_add(&(atomic)->word, 0, __ATOMIC_ACQ_REL))
#else
#define PTRTAG_SHOW_ORDER_(atomic) ((void)0)
#endif

/*
 * If nothing has changed since *@seen, stores @p, which must fit, with the next
 * count. It acquires and releases, and like a weak compare-and-swap, it belongs
 * in a loop.
 *
 * Return: true if it stored; otherwise it has renewed *@seen.
 */
PTRTAG_CHECKED_ ptrtag_atomic_swap(struct ptrtag_atomic *atomic,
				   ptrtag_snapshot *seen, const void *p)
{
	uintptr_t next, word = seen->word;
	bool swapped;

	PTRTAG_ASSERT_(ptrtag_atomic_fits(atomic, p));
	/* One borrow stands for both rare cases: a second word, and wrapping round. */
	if (!PTRTAG_RARELY_(
		    __builtin_sub_overflow(word & seen->spare, 1U, &next))) {
		swapped = __atomic_compare_exchange_n(
			&atomic->word, &word,
			(next & seen->spare) | (uintptr_t)p, true,
			__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
		seen->word = word;
		return !PTRTAG_RARELY_(!swapped);
	}
	PTRTAG_SHOW_ORDER_(atomic);
	swapped = ptrtag_atomic_swap_(atomic, word, seen->wide_count,
				      (uintptr_t)p);
	PTRTAG_SHOW_ORDER_(atomic);
	if (!swapped)
		*seen = ptrtag_atomic_load(atomic);
	return swapped;
}

#endif
