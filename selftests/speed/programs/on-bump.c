// SPDX-License-Identifier: GPL-2.0
/* The limit for any allocator: a bare pointer that only moves up, on huge pages. */
#include <stdlib.h>
#include <sys/mman.h>

#include "bench/checkpoint.h"

#define HUGE_PAGE (2U << 20)

typedef uint32_t link_t;

static char *base;
static uint32_t top = 1; /* in units of 4 bytes */

static inline link_t heap_new(size_t size)
{
	link_t at = top;

	top += (uint32_t)(size / 4);
	return at;
}

#define heap_at(at) ((void *)(base + (size_t)(at)*4))
#define heap_zeroed(size) heap_at(heap_new(size))
#define heap_delete(at, size) ((void)0)

#include "bench/heaps/structures.h"

int main(int argc, char **argv)
{
	uint32_t items = argc == 3 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0;
	size_t bytes = (size_t)items * 40;

	checkpoint(0);
	base = aligned_alloc(HUGE_PAGE, bytes);
	if (!items || !base || madvise(base, bytes, MADV_HUGEPAGE))
		return 2;
	run_structure(strtoul(argv[1], NULL, 10), items);
	return 2;
}
