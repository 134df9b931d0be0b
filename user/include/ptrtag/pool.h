/* SPDX-License-Identifier: MIT */
/*
 * A pool: an allocator over one reserved range of addresses, so that its
 * objects can be named by 32-bit references (see ref.h).
 *
 * One thread uses a pool at a time. Threads that share objects each take a pool
 * on the same range, and any of them may free any object into its own pool.
 */
#ifndef PTRTAG_POOL_H
#define PTRTAG_POOL_H

#include "base.h"

enum ptrtag_pages {
	PTRTAG_PAGES_AUTO, /* transparent huge pages, once the pool is large */
	PTRTAG_PAGES_SMALL,
	PTRTAG_PAGES_HUGETLB, /* from the pages that vm.nr_hugepages sets aside */
};

/* All zero is a pool of 32 GiB with 8-byte granules; 1 GiB in a 32-bit process. */
struct ptrtag_pool_options {
	uint64_t size; /* to reserve; 0 for all that references reach */
	unsigned int granularity; /* a power of two up to 65536; 0 for 8 */
	enum ptrtag_pages pages;
	unsigned int prefault; /* commit and touch all of @size now */
	unsigned int lock; /* the same, and keep it in memory */
	unsigned int wide; /* @size may be more than references reach */
	unsigned int debug; /* catch bad frees; -DPTRTAG_DEBUG sets it */
};

/* Where a pool lies: all that is needed to follow a reference. */
struct ptrtag_space {
	char *base;
	uintptr_t size;
	unsigned int shift; /* log2 of the granularity */
};

#define PTRTAG_POOL_SMALL_ 1024U /* larger objects are not handled inline */
#define PTRTAG_POOL_LISTS_ 576

/* It must not be moved or copied while in use. Read only @space and @error. */
struct ptrtag_pool {
	struct ptrtag_space space;
	uintptr_t next, end; /* fresh memory */
	uintptr_t granule_mask;
	struct ptrtag_debug_ *debug; /* set if every call is to be checked */
	struct ptrtag_range_ *range;
	struct ptrtag_pool *sibling;
	void *free[PTRTAG_POOL_LISTS_]; /* by size; linked through the objects */
	char error[200]; /* why the last call that failed did */
};

PTRTAG_API int ptrtag_pool_init_(struct ptrtag_pool *pool,
				 const struct ptrtag_pool_options *options,
				 size_t options_size, bool debug);
PTRTAG_API void *ptrtag_pool_alloc_(struct ptrtag_pool *pool, size_t size)
	__attribute__((cold));
PTRTAG_API void ptrtag_pool_free_(struct ptrtag_pool *pool, void *p,
				  size_t size) __attribute__((cold));

/*
 * Reserves the range. @options may be NULL. It fails with -EINVAL for bad
 * options, and with -ENOMEM for a limit; pool->error names the cause.
 */
PTRTAG_INLINE int ptrtag_pool_init(struct ptrtag_pool *pool,
				   const struct ptrtag_pool_options *options)
{
#ifdef PTRTAG_DEBUG
	return ptrtag_pool_init_(pool, options, sizeof(*options), true);
#else
	return ptrtag_pool_init_(pool, options, sizeof(*options), false);
#endif
}

/* Starts @pool on the range of @other, which its thread may go on using. */
PTRTAG_API int ptrtag_pool_share(struct ptrtag_pool *pool,
				 const struct ptrtag_pool *other);

/*
 * Ends @pool. Its objects stay valid, and its free memory passes to the other
 * pools on the range; the last one to end unmaps it all.
 */
PTRTAG_API void ptrtag_pool_destroy(struct ptrtag_pool *pool);

/* Passes this pool's free memory on. For threads that free more than they take. */
PTRTAG_API void ptrtag_pool_flush(struct ptrtag_pool *pool);

/* Frees every object in the range at once. No pool on it may be in use. */
PTRTAG_API void ptrtag_pool_reset(struct ptrtag_pool *pool);

/*
 * Gives the system back all that was not handed out since the last reset, and
 * the pages of this pool's large free objects. A pre-faulted pool keeps them.
 */
PTRTAG_API void ptrtag_pool_trim(struct ptrtag_pool *pool);

/* Small objects have a list for each multiple of 4 bytes, and room for a link. */
PTRTAG_HELPER_ size_t ptrtag_small_list_(size_t size)
{
	return size < 8 ? 2 : (size + 3) / 4;
}

/*
 * The mask for aligning an object: a type's alignment divides its size, and is
 * at most 16.
 */
PTRTAG_HELPER_ uintptr_t ptrtag_size_mask_(size_t bytes)
{
	return (bytes - 1) & ~bytes & 15;
}

PTRTAG_HELPER_ void ptrtag_push_(void **list, void *p)
{
	__builtin_memcpy(p, list, sizeof(*list));
	*list = p;
}

/* Takes a free object from @list, or else @bytes of fresh memory. */
PTRTAG_HELPER_ void *ptrtag_take_(struct ptrtag_pool *pool, size_t list,
				  size_t bytes)
{
	uintptr_t mask = ptrtag_size_mask_(bytes) | pool->granule_mask;
	void *p = pool->free[list];
	uintptr_t start;

	if (p) {
		__builtin_memcpy(&pool->free[list], p, sizeof(p));
		return p;
	}
	start = (pool->next + mask) & ~mask;
	if (PTRTAG_RARELY_(start + bytes > pool->end))
		return NULL;
	pool->next = start + bytes;
	PTRTAG_ASSUME_(start);
	return (void *)start;
}

/*
 * Uninitialised memory, aligned to the granularity, and for any type of that
 * size up to 16. On failure it returns NULL and sets pool->error, and errno:
 * ENOSPC if the pool is full, and ENOMEM if the system refuses more memory.
 */
PTRTAG_INLINE void *ptrtag_pool_alloc(struct ptrtag_pool *pool, size_t size)
{
	size_t list = ptrtag_small_list_(size);
	void *p = size <= PTRTAG_POOL_SMALL_ ?
			  ptrtag_take_(pool, list, list * 4) :
			  NULL;

	return p ? p : ptrtag_pool_alloc_(pool, size);
}

PTRTAG_HELPER_ void ptrtag_release_(struct ptrtag_pool *pool, void *p,
				    size_t size)
{
	if (size > PTRTAG_POOL_SMALL_ || PTRTAG_RARELY_(pool->debug))
		ptrtag_pool_free_(pool, p, size);
	else
		ptrtag_push_(&pool->free[ptrtag_small_list_(size)], p);
}

/* @size is the one that @p was allocated with. NULL is ignored. */
PTRTAG_INLINE void ptrtag_pool_free(struct ptrtag_pool *pool, void *p,
				    size_t size)
{
	if (p)
		ptrtag_release_(pool, p, size);
}

#endif
