/* SPDX-License-Identifier: GPL-2.0 */
/* Memory between two pages that fault. */
#ifndef SELFTESTS_GUARDED_H
#define SELFTESTS_GUARDED_H

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

struct guarded {
	char *start, *end;
};

static inline struct guarded map_guarded(size_t bytes)
{
	size_t page = (size_t)getpagesize(), size = roundup(bytes, page);
	char *all = mmap(NULL, size + 2 * page, PROT_NONE,
			 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (all == MAP_FAILED ||
	    mprotect(all + page, size, PROT_READ | PROT_WRITE))
		abort();
	return (struct guarded){ all + page, all + page + size };
}

/* @bytes that touch one of the two guards. */
static inline void *against_guard(struct guarded memory, size_t bytes,
				  bool at_end)
{
	return at_end ? memory.end - bytes : memory.start;
}

#endif
