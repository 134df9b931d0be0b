// SPDX-License-Identifier: MIT

#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "range.h"
#include "refusals.h"

#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define READ_WRITE (PROT_READ | PROT_WRITE)
#define HUGE_SIZE_SHIFT 26 /* MAP_HUGE_SHIFT, which not every libc has */
#define LEAST_DEFAULT_SIZE (16U << 20)
#define MOST_COMMIT_AHEAD (32U << 20)

/*
 * A pool starts on small pages, so that a partly used huge page adds at most
 * half to its size.
 */
#define HUGE_PAGES_KEPT_SMALL 2

/* Most often, what one page of 8-byte page-table entries maps. */
static size_t huge_page_size(size_t page)
{
#if defined(__s390x__)
	(void)page;
	return 1U << 20;
#elif defined(__powerpc64__)
	(void)page;
	return 16U << 20; /* the hash MMU's, and a multiple of the radix one's */
#else
	return page * (page / 8);
#endif
}

/* Errors are ignored, since a kernel without huge pages refuses this advice. */
static void advise(const struct ptrtag_range_ *range)
{
	size_t size = range->space.size, small = size;

	if (range->pages == PTRTAG_PAGES_AUTO)
		small = MIN(size, HUGE_PAGES_KEPT_SMALL * range->huge_page);
	madvise(range->space.base, small, MADV_NOHUGEPAGE);
	if (small < size)
		madvise(range->space.base + small, size - small, MADV_HUGEPAGE);
}

/* Reserves too much and trims it, since no address is known to be free. */
static char *reserve_aligned(size_t size, size_t align, size_t page)
{
	size_t slack = align - page, head;
	char *raw = size + slack < size ? MAP_FAILED :
					  mmap(NULL, size + slack, PROT_NONE,
					       ANONYMOUS, -1, 0);

	if (raw == MAP_FAILED)
		return NULL;
	head = -(uintptr_t)raw & (align - 1);
	if (head)
		munmap(raw, head);
	if (slack - head)
		munmap(raw + head + size, slack - head);
	return raw + head;
}

/* On ppc64 the size depends on the MMU, and the kernel's default is the one. */
static int hugetlb_flags(size_t huge)
{
#ifdef __powerpc64__
	(void)huge;
	return ANONYMOUS | MAP_HUGETLB;
#else
	return ANONYMOUS | MAP_HUGETLB |
	       __builtin_ctzl(huge) << HUGE_SIZE_SHIFT;
#endif
}

/* Returns @size bytes of hugetlb pages that have a guard below them, or MAP_FAILED. */
static char *map_hugetlb(struct ptrtag_range_ *range, size_t size)
{
	const size_t huge = range->huge_page;
	char *start;
	int err;

	range->mapped = huge + size;
	range->mapping = reserve_aligned(range->mapped, huge, range->page);
	if (!range->mapping)
		return MAP_FAILED;
	start = mmap(range->mapping + huge, size, READ_WRITE,
		     hugetlb_flags(huge) | MAP_FIXED, -1, 0);
	if (start != MAP_FAILED)
		return start;
	err = errno;
	munmap(range->mapping, range->mapped);
	errno = err;
#ifdef __powerpc64__
	/* The hash MMU keeps page sizes far apart, so no small page can be a guard. */
	range->mapped = size;
	range->mapping = start =
		mmap(NULL, size, READ_WRITE, hugetlb_flags(huge), -1, 0);
#endif
	return start;
}

static int reserve_hugetlb(struct ptrtag_range_ *range, uint64_t size,
			   char *error)
{
	char *start = MAP_FAILED;

	size = roundup(size, range->huge_page);
	errno = ENOMEM;
	if (size < SIZE_MAX - range->huge_page)
		start = map_hugetlb(range, size);
	if (start == MAP_FAILED)
		return ptrtag_hugetlb_refused(error, size, range->huge_page);
	range->space.base = start - range->first;
	range->space.size = range->committed = size;
	return 0;
}

static int reserve(struct ptrtag_range_ *range, uint64_t size, char *error)
{
	size_t align = range->first;

	size = roundup(size, range->first);
	if (range->pages == PTRTAG_PAGES_AUTO &&
	    size > HUGE_PAGES_KEPT_SMALL * range->huge_page)
		align = range->huge_page;
	errno = ENOMEM;
	range->mapping = size <= SIZE_MAX ?
				 reserve_aligned(size, align, range->page) :
				 NULL;
	if (!range->mapping)
		return ptrtag_reservation_refused(error, size);

	range->space.base = range->mapping;
	range->space.size = range->mapped = size;
	advise(range);
	return 0;
}

/* It leaves the program at least as much room as it takes. */
static int reserve_what_fits(struct ptrtag_range_ *range, uint64_t size,
			     char *error)
{
	struct rlimit limit;
	int err;

	while (!getrlimit(RLIMIT_AS, &limit) &&
	       limit.rlim_cur != RLIM_INFINITY && size > limit.rlim_cur / 2 &&
	       size > LEAST_DEFAULT_SIZE)
		size /= 2;
	err = reserve(range, size, error);
	while (err && size > LEAST_DEFAULT_SIZE) {
		size = MAX(size / 4, LEAST_DEFAULT_SIZE);
		err = reserve(range, size, error);
	}
	if (!err)
		*error = '\0';
	return err;
}

static bool commit_to(struct ptrtag_range_ *range, size_t end)
{
	if (mprotect(range->space.base + range->committed,
		     end - range->committed, READ_WRITE))
		return false;
	range->committed = end;
	return true;
}

/* Ahead of need, to save calls: untouched pages take no memory. */
int ptrtag_range_commit(struct ptrtag_range_ *range, size_t needed, char *error)
{
	size_t least = roundup(needed, range->page), huge = range->huge_page;
	size_t ahead = least + MIN(MIN(least, MOST_COMMIT_AHEAD),
				   range->space.size - least);

	if (!ptrtag_stock_make_room(range, needed))
		return ptrtag_commit_refused(error, least);
	if (needed <= range->committed)
		return 0;
	/* A huge page needs all of its addresses committed before the first touch. */
	if (ahead > huge)
		ahead += MIN(-ahead & (huge - 1), range->space.size - ahead);
	if (commit_to(range, ahead) || commit_to(range, least))
		return 0;
	return ptrtag_commit_refused(error, least);
}

static int make_resident(struct ptrtag_range_ *range, char *start, size_t bytes,
			 bool lock, char *error)
{
	if (lock && mlock(start, bytes))
		return ptrtag_lock_refused(error, bytes);
	for (size_t offset = 0; offset < bytes; offset += range->page)
		*(volatile char *)(start + offset) = 0;
	return 0;
}

/* The tables too, which allocating and freeing would otherwise map and touch. */
static int prepare_all(struct ptrtag_range_ *range,
		       const struct ptrtag_pool_options *options, char *error)
{
	const struct tables *tables = &range->stock.holes.tables;
	size_t bytes = range->space.size - range->first;
	int err = ptrtag_range_commit(range, range->space.size, error);

	if (err || !(options->prefault || options->lock))
		return err;
	/* Hugetlb pages are set aside already. */
	if (range->pages != PTRTAG_PAGES_HUGETLB)
		err = ptrtag_check_fits_memory(error, bytes + tables->mapped);
	err = err   ?:
		      make_resident(range, range->space.base + range->first,
				    bytes, options->lock, error);
	/* A pool that just fits ulimit -l does not fail for its tables. */
	if (!err && options->lock)
		mlock(tables->arrays[0], tables->mapped);
	return err   ?:
		       make_resident(range, tables->arrays[0], tables->mapped,
				     false, error);
}

static void unmap(struct ptrtag_range_ *range)
{
	munmap(range->mapping, range->mapped);
	ptrtag_tables_close(&range->stock.holes.tables);
}

int ptrtag_range_open(struct ptrtag_range_ *range,
		      const struct ptrtag_pool_options *options, char *error)
{
	uint64_t size;
	int err;

	range->page = (size_t)sysconf(_SC_PAGESIZE);
	range->huge_page = huge_page_size(range->page);
	range->pages = options->pages;
	range->space.shift = (unsigned int)__builtin_ctz(options->granularity);
	range->committed = range->first =
		MAX(range->page, options->granularity);
	range->resident = options->prefault || options->lock ||
			  options->pages == PTRTAG_PAGES_HUGETLB;
	ptrtag_stock_open(range);

	size = MAX(options->size, 2 * range->first);
	if (options->pages == PTRTAG_PAGES_HUGETLB)
		err = reserve_hugetlb(range, size, error);
	else
		err = (range->has_default_size ? reserve_what_fits :
						 reserve)(range, size, error);
	if (err)
		return err;
	if (range->resident)
		err = prepare_all(range, options, error);
	if (!err && !ptrtag_lock_open(range))
		err = ptrtag_pool_refuse(error, ENOMEM, "out of memory");
	if (err)
		unmap(range);
	return err ? fail_with(-err) : 0;
}

void ptrtag_range_close(struct ptrtag_range_ *range)
{
	ptrtag_lock_close(range);
	unmap(range);
}

void ptrtag_range_discard(struct ptrtag_range_ *range, size_t from, size_t to)
{
	int saved = errno;

	from = roundup(from, range->page);
	to -= to % range->page;
	if (from < to)
		madvise(range->space.base + from, to - from, MADV_DONTNEED);
	errno = saved;
}

void ptrtag_range_trim(struct ptrtag_range_ *range)
{
	size_t keep = roundup(ptrtag_stock_top(range), range->page);

	/* A new mapping over our own also gives back the commit charge. */
	if (!range->resident && keep < range->committed &&
	    mmap(range->space.base + keep, range->committed - keep, PROT_NONE,
		 ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
		range->committed = keep;
		advise(range);
	}
}
