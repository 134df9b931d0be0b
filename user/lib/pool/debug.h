/* SPDX-License-Identifier: MIT */
/*
 * A pool under AddressSanitizer, Valgrind or the debug option. Its
 * lists stay empty, so every inline call comes here. Each object gets a header, and waits a while before it is reused.
 */
#ifndef PTRTAG_LIB_POOL_DEBUG_H
#define PTRTAG_LIB_POOL_DEBUG_H

#include "range.h"

#define QUARANTINE 1024

struct ptrtag_debug_ {
	struct {
		void *block;
		size_t size;
	} freed[QUARANTINE];
	size_t oldest;
};

bool ptrtag_under_memory_checker(void);

void *ptrtag_debug_alloc(struct ptrtag_pool *pool, size_t size);

/* Aborts on a double free, a wrong size, or a pointer from elsewhere. */
void ptrtag_debug_free(struct ptrtag_pool *pool, void *p, size_t size);

void ptrtag_end_quarantine(struct ptrtag_pool *pool);

/* Before all objects go at once: to be reused, or else to be unmapped. */
void ptrtag_forget_objects(struct ptrtag_range_ *range, bool for_reuse);

#endif
