// SPDX-License-Identifier: MIT

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "range.h"
#include "refusals.h"

#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define READ_WRITE (PROT_READ | PROT_WRITE)
#define HUGE_SIZE_SHIFT 26 /* MAP_HUGE_SHIFT, which not every libc has */
#define MOST_COMMIT_AHEAD (32U << 20)

/*
 * A pool starts on small pages, so that a partly used huge page adds at most
 * half to its size.
 */
#define HUGE_PAGES_KEPT_SMALL 2

/* Most often, what one page of 8-byte page-table entries maps. */
static size_t huge_page(const struct ptrtag_range_ *range)
{
#if defined(__s390x__)
	(void)range;
	return 1U << 20;
#elif defined(__powerpc64__)
	(void)range;
	return 16U << 20; /* the hash MMU's, and a multiple of the radix one's */
#else
	return range->page * (range->page / 8);
#endif
}

/* On ppc64 the size depends on the MMU, and the kernel's default is the one. */
static int hugetlb_flags(size_t huge)
{
#ifdef __powerpc64__
	(void)huge;
	return MAP_HUGETLB;
#else
	return MAP_HUGETLB | __builtin_ctzl(huge) << HUGE_SIZE_SHIFT;
#endif
}

/* Errors are ignored, since a kernel without huge pages refuses this advice. */
static void advise(const struct ptrtag_range_ *range)
{
	size_t size = range->space.size, small = size;

	if (range->pages == PTRTAG_PAGES_AUTO)
		small = MIN(size, HUGE_PAGES_KEPT_SMALL * huge_page(range));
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

static int reserve(struct ptrtag_range_ *range, uint64_t size, char *error)
{
	size_t huge = huge_page(range), align = range->first;
	bool hugetlb = range->pages == PTRTAG_PAGES_HUGETLB;
	char *base = NULL;

	size = roundup(size, hugetlb ? huge : range->first);
	if (range->pages == PTRTAG_PAGES_AUTO &&
	    size > HUGE_PAGES_KEPT_SMALL * huge)
		align = huge;

	if (hugetlb && size <= SIZE_MAX) {
		base = mmap(NULL, size, READ_WRITE,
			    ANONYMOUS | hugetlb_flags(huge), -1, 0);
		if (base == MAP_FAILED)
			return ptrtag_hugetlb_refused(error, size, huge);
		range->committed = size;
	} else if (size <= SIZE_MAX) {
		base = reserve_aligned(size, align, range->page);
	}
	if (!base)
		return ptrtag_reservation_refused(error, size);

	range->space.base = base;
	range->space.size = size;
	if (!hugetlb)
		advise(range);
	return 0;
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
static int commit(struct ptrtag_range_ *range, size_t needed, char *error)
{
	size_t least = roundup(needed, range->page), huge = huge_page(range);
	size_t ahead = least + MIN(MIN(least, MOST_COMMIT_AHEAD),
				   range->space.size - least);

	if (needed <= range->committed)
		return 0;
	/* A huge page needs all of its addresses committed before the first touch. */
	if (ahead > huge)
		ahead += MIN(-ahead & (huge - 1), range->space.size - ahead);
	if (commit_to(range, ahead) || commit_to(range, least))
		return 0;
	return ptrtag_commit_refused(error, least);
}

static int make_resident(struct ptrtag_range_ *range, bool lock, char *error)
{
	char *start = range->space.base + range->first;
	size_t bytes = range->space.size - range->first;
	int err = ptrtag_check_fits_memory(error, bytes) ?:
			  commit(range, range->space.size, error);

	if (err)
		return err;
	if (lock && mlock(start, bytes))
		return ptrtag_lock_refused(error, bytes);
	for (size_t offset = 0; offset < bytes; offset += range->page)
		*(volatile char *)(start + offset) = 0;
	return 0;
}

int ptrtag_range_open(struct ptrtag_range_ *range,
		      const struct ptrtag_pool_options *options, char *error)
{
	int err;

	range->page = (size_t)sysconf(_SC_PAGESIZE);
	range->pages = options->pages;
	range->space.shift = (unsigned int)__builtin_ctz(options->granularity);
	range->first = MAX(range->page, options->granularity);
	range->used = range->committed = range->first;
	range->resident = options->prefault || options->lock ||
			  options->pages == PTRTAG_PAGES_HUGETLB;

	err = reserve(range, MAX(options->size, 2 * range->first), error);
	if (err)
		return err;
	if (options->prefault || options->lock)
		err = make_resident(range, options->lock, error);
	if (err) {
		munmap(range->space.base, range->space.size);
		return fail_with(-err);
	}
	pthread_mutex_init(&range->mutex, NULL);
	return 0;
}

void ptrtag_range_close(struct ptrtag_range_ *range)
{
	munmap(range->space.base, range->space.size);
	pthread_mutex_destroy(&range->mutex);
}

static uintptr_t take_from_range(struct ptrtag_range_ *range, size_t least,
				 size_t *bytes, char *error)
{
	size_t used = range->used, wanted = *bytes;

	do {
		*bytes = MIN(wanted, range->space.size - used);
		if (*bytes < least) {
			errno = ENOSPC;
			return 0;
		}
		if (commit(range, used + *bytes, error))
			return 0;
	} while (!atomic_compare_exchange_weak(&range->used, &used,
					       used + *bytes));
	return (uintptr_t)range->space.base + used;
}

uintptr_t ptrtag_range_take(struct ptrtag_range_ *range, size_t least,
			    size_t *bytes, char *error)
{
	uintptr_t start;

	if (range->resident)
		return take_from_range(range, least, bytes, error);
	pthread_mutex_lock(&range->mutex);
	start = take_from_range(range, least, bytes, error);
	pthread_mutex_unlock(&range->mutex);
	return start;
}

void ptrtag_range_discard(struct ptrtag_range_ *range, uintptr_t start,
			  uintptr_t end)
{
	start = roundup(start, range->page);
	end -= end % range->page;
	if (!range->resident && start < end)
		madvise((void *)start, end - start, MADV_DONTNEED);
}

void ptrtag_range_trim(struct ptrtag_range_ *range)
{
	size_t keep;

	if (range->resident)
		return;
	pthread_mutex_lock(&range->mutex);
	keep = roundup(range->used, range->page);
	/* A new mapping over our own also gives back the commit charge. */
	if (keep < range->committed &&
	    mmap(range->space.base + keep, range->committed - keep, PROT_NONE,
		 ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
		range->committed = keep;
		advise(range);
	}
	pthread_mutex_unlock(&range->mutex);
}
