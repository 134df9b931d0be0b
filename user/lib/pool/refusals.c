// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "../valgrind.h"
#include "memory-limit.h"
#include "refusals.h"

#define KIB(bytes) ((unsigned long long)(bytes) >> 10)

int ptrtag_pool_refuse(char *error, int code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(error, sizeof(((struct ptrtag_pool *)0)->error), format,
		  args);
	va_end(args);
	return fail_with(code);
}

static bool is_limited(int resource, rlim_t *bytes)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit))
		return false;
	*bytes = limit.rlim_cur;
	return limit.rlim_cur != RLIM_INFINITY;
}

int ptrtag_reservation_refused(char *error, uint64_t bytes)
{
	struct ptrtag_facts facts;
	rlim_t limit;

	if (errno == EPERM || errno == EACCES || errno == ENOSYS)
		return ptrtag_pool_refuse(
			error, ENOMEM,
			"cannot reserve %llu KiB: a sandbox forbids mmap",
			KIB(bytes));
	if (errno == EAGAIN && is_limited(RLIMIT_MEMLOCK, &limit))
		return ptrtag_pool_refuse(
			error, ENOMEM,
			"cannot reserve %llu KiB: after mlockall(MCL_FUTURE) it counts as locked, and ulimit -l (RLIMIT_MEMLOCK) is %llu KiB",
			KIB(bytes), KIB(limit));
	if (RUNNING_ON_VALGRIND)
		return ptrtag_pool_refuse(
			error, ENOMEM,
			"cannot reserve %llu KiB: Valgrind gives a program less address space than that",
			KIB(bytes));
	if (is_limited(RLIMIT_AS, &limit))
		return ptrtag_pool_refuse(
			error, ENOMEM,
			"cannot reserve %llu KiB: ulimit -v (RLIMIT_AS) is %llu KiB",
			KIB(bytes), KIB(limit));
	ptrtag_detect(&facts);
	return ptrtag_pool_refuse(
		error, ENOMEM,
		"cannot reserve %llu KiB: no free range that large in a %u-bit address space",
		KIB(bytes), facts.user_bits_default ?: PTRTAG_WORD_BITS);
}

int ptrtag_hugetlb_refused(char *error, uint64_t bytes, size_t huge_page)
{
	return ptrtag_pool_refuse(
		error, ENOMEM,
		"cannot get %llu hugetlb pages of %llu KiB (%s): see vm.nr_hugepages and ulimit -v",
		(unsigned long long)(bytes / huge_page), KIB(huge_page),
		strerror(errno));
}

int ptrtag_commit_refused(char *error, uint64_t bytes)
{
	rlim_t limit;

	if (errno != ENOMEM)
		return ptrtag_pool_refuse(error, ENOMEM,
					  "cannot grow to %llu KiB: %s",
					  KIB(bytes), strerror(errno));
	if (is_limited(RLIMIT_DATA, &limit))
		return ptrtag_pool_refuse(
			error, ENOMEM,
			"cannot grow to %llu KiB: ulimit -d (RLIMIT_DATA) is %llu KiB",
			KIB(bytes), KIB(limit));
	return ptrtag_pool_refuse(
		error, ENOMEM,
		"cannot grow to %llu KiB: the kernel will not commit that much (vm.overcommit_memory, or ulimit -v)",
		KIB(bytes));
}

int ptrtag_lock_refused(char *error, uint64_t bytes)
{
	rlim_t limit;

	if (errno != EAGAIN && is_limited(RLIMIT_MEMLOCK, &limit))
		return ptrtag_pool_refuse(
			error, ENOMEM,
			"cannot lock %llu KiB: ulimit -l (RLIMIT_MEMLOCK) is %llu KiB",
			KIB(bytes), KIB(limit));
	return ptrtag_pool_refuse(error, ENOMEM, "cannot lock %llu KiB: %s",
				  KIB(bytes), strerror(errno));
}

int ptrtag_check_fits_memory(char *error, uint64_t bytes)
{
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) *
			  (uint64_t)sysconf(_SC_PAGESIZE);

	uint64_t room = ptrtag_room_in_cgroups();

	/* Page tables count too, and the program must go on. */
	if (bytes + bytes / 256 + (1 << 20) > room)
		return ptrtag_pool_refuse(
			error, ENOMEM,
			"cannot keep %llu KiB in memory: the cgroup's memory limit leaves %llu KiB",
			KIB(bytes), KIB(room));
	if (bytes <= memory)
		return 0;
	return ptrtag_pool_refuse(
		error, ENOMEM,
		"cannot keep %llu KiB in memory: this machine has %llu KiB",
		KIB(bytes), KIB(memory));
}
