/* SPDX-License-Identifier: MIT */
/* Allocating and freeing, where the inline paths do not. */
#ifndef PTRTAG_LIB_POOL_BLOCKS_H
#define PTRTAG_LIB_POOL_BLOCKS_H

#include "range.h"

void *ptrtag_block_alloc(struct ptrtag_pool *pool, size_t size);
void ptrtag_block_free(struct ptrtag_pool *pool, void *p, size_t size);

/* Moves the pool's free lists and fresh memory to its range. */
void ptrtag_blocks_pass_on(struct ptrtag_pool *pool);

/* Gives back the pages of its free blocks, but for those with the links. */
void ptrtag_blocks_trim(struct ptrtag_pool *pool);

#endif
