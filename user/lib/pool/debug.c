// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lists.h"
#include "../valgrind.h"
#include "debug.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's own names
extern void __asan_poison_memory_region(const volatile void *start,
					size_t bytes)
	__attribute__((weak, visibility("default")));
extern void __asan_unpoison_memory_region(const volatile void *start,
					  size_t bytes)
	__attribute__((weak, visibility("default")));
// NOLINTEND(bugprone-reserved-identifier)

struct header {
	_Alignas(16) uint64_t state; /* FREED, or LIVE plus the size */
};

#define LIVE UINT64_C(0x11fe000000000000)
#define FREED UINT64_C(0xf4eed0f4eed0f4ee)

bool ptrtag_under_memory_checker(void)
{
	return __asan_poison_memory_region || RUNNING_ON_VALGRIND;
}

static void forbid(void *start, size_t bytes)
{
	if (__asan_poison_memory_region)
		__asan_poison_memory_region(start, bytes);
	(void)VALGRIND_MAKE_MEM_NOACCESS(start, bytes);
}

static void allow(void *start, size_t bytes)
{
	if (__asan_unpoison_memory_region)
		__asan_unpoison_memory_region(start, bytes);
	(void)VALGRIND_MAKE_MEM_UNDEFINED(start, bytes);
}

static size_t header_size(const struct ptrtag_pool *pool)
{
	return MAX(sizeof(struct header), pool->granule_mask + 1);
}

/* With at least one forbidden byte after the object. */
static size_t block_size(const struct ptrtag_pool *pool, size_t size)
{
	return size < pool->space.size ?
		       header_size(pool) + size + 16 - size % 16 :
		       size;
}

static void release_oldest(struct ptrtag_pool *pool)
{
	struct ptrtag_debug_ *debug = pool->debug;
	size_t slot = debug->oldest;

	if (debug->freed[slot].block)
		ptrtag_block_free(pool, debug->freed[slot].block,
				  debug->freed[slot].size);
	debug->freed[slot].block = NULL;
	debug->oldest = (slot + 1) % QUARANTINE;
}

void ptrtag_end_quarantine(struct ptrtag_pool *pool)
{
	for (size_t i = 0; i < QUARANTINE; i++)
		release_oldest(pool);
}

void *ptrtag_debug_alloc(struct ptrtag_pool *pool, size_t size)
{
	size_t bytes = block_size(pool, size), lead = header_size(pool);
	struct header *header = ptrtag_block_alloc(pool, bytes);

	if (!header) {
		ptrtag_end_quarantine(pool);
		header = ptrtag_block_alloc(pool, bytes);
	}
	if (!header)
		return NULL;
	forbid(header, bytes);
	allow(header, sizeof(*header));
	allow((char *)header + lead, size);
	header->state = LIVE + size;
	return (char *)header + lead;
}

static _Noreturn void bad_free(const char *what, void *p, size_t size)
{
	fprintf(stderr, "ptrtag: %s: %p, %zu bytes\n", what, p, size);
	abort();
}

void ptrtag_debug_free(struct ptrtag_pool *pool, void *p, size_t size)
{
	struct header *header =
		(struct header *)((char *)p - header_size(pool));
	uintptr_t offset = (uintptr_t)header - (uintptr_t)pool->space.base;
	struct ptrtag_debug_ *debug = pool->debug;
	size_t slot = debug->oldest, top;

	ptrtag_range_lock(pool->range);
	top = ptrtag_stock_top(pool->range);
	ptrtag_range_unlock(pool->range);
	if (offset < pool->range->first || offset >= top || offset % 16)
		bad_free("free of what this pool did not allocate", p, size);
	if (header->state == FREED)
		bad_free("double free", p, size);
	if (header->state != LIVE + size)
		bad_free("free with the wrong size or address", p, size);
	header->state = FREED;
	forbid(p, size);

	release_oldest(pool);
	debug->freed[slot].block = header;
	debug->freed[slot].size = block_size(pool, size);
}

void ptrtag_forget_objects(struct ptrtag_range_ *range, bool for_reuse)
{
	/* A sanitizer's marks outlive the mapping, those of earlier resets too. */
	range->most_used = MAX(range->most_used, ptrtag_stock_top(range));
	(for_reuse ? forbid : allow)(range->space.base + range->first,
				     range->most_used - range->first);
}
