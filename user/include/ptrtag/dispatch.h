/* SPDX-License-Identifier: MIT */
/* Calling a handler for each word's tag: in batches, or in order. */
#ifndef PTRTAG_DISPATCH_H
#define PTRTAG_DISPATCH_H

#include "scan-core.h"

/* @words is valid during the call, and @n is never 0. */
typedef void ptrtag_batch_fn(const ptrtag_word *words, size_t n, void *context);

struct ptrtag_handlers {
	ptrtag_batch_fn *const *by_tag; /* an entry may be NULL */
	size_t nr_tags; /* entries in it; at most 256 are used */
	/* Gets every other word, integers and doubles too. NULL drops them. */
	ptrtag_batch_fn *fallback;
};

#define PTRTAG_BUCKET_WORDS_ 64
#define PTRTAG_CHUNK_WORDS_ 2048

/*
 * Working memory: about 180 KiB, so not for a stack. It needs no initialising.
 * A call that finds it in use, as from a handler, does without it. The members
 * are private.
 */
struct ptrtag_batch {
	/* Padded by a cache line, so that the buckets use every cache set. */
	ptrtag_word buckets[PTRTAG_SET_TAGS + 1][PTRTAG_BUCKET_WORDS_ + 8];
	ptrtag_word hot[PTRTAG_CHUNK_WORDS_], rest[PTRTAG_CHUNK_WORDS_];
};

PTRTAG_API void ptrtag_dispatch_(const struct ptrtag_scheme *s,
				 const ptrtag_word *words, size_t n,
				 const struct ptrtag_handlers *handlers,
				 struct ptrtag_batch *batch, void *context);

/*
 * Groups the words by tag, and calls each handler on its groups. A handler gets
 * its words in their order, perhaps over several calls; across handlers there
 * is no order.
 */
PTRTAG_INLINE void ptrtag_dispatch(struct ptrtag_scheme s,
				   const ptrtag_word *words, size_t n,
				   const struct ptrtag_handlers *handlers,
				   struct ptrtag_batch *batch, void *context)
{
	ptrtag_dispatch_(&s, words, n, handlers, batch, context);
}

/*
 * For PTRTAG_DISPATCH().
 *
 * Return: the tag of a pointer; for any other word, a value that no table
 * reaches.
 */
PTRTAG_INLINE uintptr_t ptrtag_case(struct ptrtag_scheme s, ptrtag_word w)
{
	return ptrtag_is_ptr(s, w) ? ptrtag_tag(s, w) : UINTPTR_MAX;
}

/*
 *	PTRTAG_DISPATCH(table, fallback, tag, (arguments), hot tags...)
 *
 * Calls table[tag](arguments), or @fallback where the array @table has no such
 * entry, and gives its result. Up to four hot tags are tested first, in order;
 * with a static const table, they become direct calls.
 */
/* clang-format off */
#define PTRTAG_DISPATCH(table, fallback, tag, ...)                             \
	PTRTAG_DISPATCH_(table, fallback, tag, __VA_ARGS__, -1, -1, -1, -1, -1)

#define PTRTAG_DISPATCH_(table, fallback, tag, arguments, a, b, c, d, ...)     \
	__extension__({                                                        \
		const uintptr_t ptrtag_tag_ = (tag);                           \
									       \
		PTRTAG_HOT_(table, a, arguments)                               \
		PTRTAG_HOT_(table, b, arguments)                               \
		PTRTAG_HOT_(table, c, arguments)                               \
		PTRTAG_HOT_(table, d, arguments)                               \
		PTRTAG_LISTED_(table, ptrtag_tag_) ?                           \
			(table)[ptrtag_tag_] arguments : fallback arguments;   \
	})

#define PTRTAG_ENTRIES_(table) (sizeof(table) / sizeof((table)[0]))
#define PTRTAG_LISTED_(table, tag)                                             \
	((uintptr_t)(tag) < PTRTAG_ENTRIES_(table) &&                          \
	 (table)[(uintptr_t)(tag) % PTRTAG_ENTRIES_(table)])
#define PTRTAG_HOT_(table, hot, arguments)                                     \
	__builtin_expect(PTRTAG_LISTED_(table, hot) &&                         \
			 ptrtag_tag_ == (uintptr_t)(hot), 1) ?                 \
		(table)[(uintptr_t)(hot) % PTRTAG_ENTRIES_(table)] arguments :
/* clang-format on */

#endif
