// SPDX-License-Identifier: MIT
/* The atomic pointer: how wide its counter is, and its rare swaps. */
#include <sched.h>

#include "choose/rule.h"
#include "detect/detect.h"

#if __SIZEOF_POINTER__ == 4 && defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8)
typedef uint64_t two_words;
#define SWAPS_TWO_WORDS true
#elif __SIZEOF_POINTER__ == 8 && \
	(defined(__x86_64__) || defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16))
__extension__ typedef unsigned __int128 two_words;
#define SWAPS_TWO_WORDS true
#else
#define SWAPS_TWO_WORDS false
#endif

static bool only_promises(const struct ptrtag_needs *needs)
{
	return !needs->int_bits && !needs->doubles && !needs->hardware_untag &&
	       !needs->scanner_safe && !needs->pool_bits;
}

int ptrtag_atomic_init_(struct ptrtag_atomic *atomic,
			const struct ptrtag_needs *needs,
			struct ptrtag_abi_ abi)
{
	struct query query;
	uintptr_t spare;
	int err = ptrtag_query_init(&query, NULL, needs, abi);

	if (err)
		return err;
	if (!atomic || !needs->tag_bits || needs->tag_bits > PTRTAG_WORD_BITS ||
	    !only_promises(&query.needs))
		return fail_with(EINVAL);

	ptrtag_detect_for(&query.needs, &query.facts);
	spare = ~(uintptr_t)ptrtag_may_be_set(&query);
	if ((unsigned int)__builtin_popcountll(spare) < needs->tag_bits)
		spare = 0;
	*atomic = (struct ptrtag_atomic){ .word = spare,
					  .spare = spare,
					  .kept = ~spare };
	return 0;
}

bool ptrtag_atomic_is_lock_free(const struct ptrtag_atomic *atomic)
{
	return SWAPS_TWO_WORDS ? true : atomic->spare != 0;
}

#if SWAPS_TWO_WORDS

/* clang would inline it into a function that lacks the instruction. */
#ifdef __x86_64__
__attribute__((target("cx16"), noinline))
#endif
static bool
swap_both(struct ptrtag_atomic *atomic, uintptr_t word, uintptr_t count,
	  uintptr_t p)
{
	const union {
		uintptr_t each[2];
		two_words both;
	} seen = { { word, count } }, next = { { p, count + 1 } };

#ifdef __s390x__
	/* gcc would not trust the alignment here, and call a function that does not exist. */
	two_words found = seen.both;

	__asm__ volatile("cdsg %0,%2,%1"
			 : "+d"(found), "+Q"(*(two_words *)atomic)
			 : "d"(next.both)
			 : "cc", "memory");
	return found == seen.both;
#else
	return __sync_bool_compare_and_swap((two_words *)atomic, seen.both,
					    next.both);
#endif
}

#else

/* Loads take no lock. One that sees the new count also sees the new pointer. */
static bool swap_both(struct ptrtag_atomic *atomic, uintptr_t word,
		      uintptr_t count, uintptr_t p)
{
	bool is_unchanged;

	while (__atomic_exchange_n(&atomic->lock, 1, __ATOMIC_ACQUIRE))
		sched_yield();
	is_unchanged = atomic->word == word && atomic->wide_count == count;
	if (is_unchanged) {
		__atomic_store_n(&atomic->word, p, __ATOMIC_RELEASE);
		__atomic_store_n(&atomic->wide_count, count + 1,
				 __ATOMIC_RELEASE);
	}
	__atomic_store_n(&atomic->lock, 0, __ATOMIC_RELEASE);
	return is_unchanged;
}

#endif

bool ptrtag_atomic_swap_(struct ptrtag_atomic *atomic, uintptr_t word,
			 uintptr_t wide_count, uintptr_t p)
{
	if (!atomic->spare)
		return swap_both(atomic, word, wide_count, p);
	/* The counter has run down, and starts again. */
	return __atomic_compare_exchange_n(&atomic->word, &word,
					   atomic->spare | p, false,
					   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}
