/* SPDX-License-Identifier: GPL-2.0 */
/* What the pool's tests share. */
#ifndef SELFTESTS_POOLS_H
#define SELFTESTS_POOLS_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"

#define MIB (UINT64_C(1) << 20)
#define OPTIONS(...) (&(const struct ptrtag_pool_options){ __VA_ARGS__ })

/* How much of the pool's first @bytes is in memory. */
static inline uint64_t resident_part(const struct ptrtag_pool *pool,
				     size_t bytes)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE), resident = 0;
	unsigned char *pages = malloc(bytes / page);

	if (!pages || mincore(pool->space.base, bytes, pages))
		abort();
	for (size_t i = 0; i < bytes / page; i++)
		resident += (pages[i] & 1) * page;
	free(pages);
	return resident;
}

#endif
