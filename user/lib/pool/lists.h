/* SPDX-License-Identifier: MIT */
/* A pool's own free lists: filling and emptying them, where the inline paths cannot. */
#ifndef PTRTAG_LIB_POOL_LISTS_H
#define PTRTAG_LIB_POOL_LISTS_H

#include "range.h"

/* A failure sets pool->error and errno. */
void *ptrtag_lists_alloc(struct ptrtag_pool *pool, size_t size);
void ptrtag_lists_free(struct ptrtag_pool *pool, void *p, size_t size);

/* The same past the lists, so nothing is ever written to the memory. */
void *ptrtag_block_alloc(struct ptrtag_pool *pool, size_t size);
void ptrtag_block_free(struct ptrtag_pool *pool, void *p, size_t size);

/* Whether the object now has @size, in the same place. */
bool ptrtag_block_resize(struct ptrtag_pool *pool, void *p, size_t old_size,
			 size_t size);

/* Moves all that the pool holds to the stock. The caller holds the lock. */
void ptrtag_lists_empty(struct ptrtag_pool *pool);

/* Forgets all that it holds. */
void ptrtag_lists_reset(struct ptrtag_pool *pool);

#endif
