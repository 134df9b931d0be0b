// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os.h"

#ifdef SYS_mmap2
#define MMAP_CALL SYS_mmap2
#else
#define MMAP_CALL SYS_mmap
#endif

long ptrtag_os_call(long number, long a, long b, long c, long d, long e)
{
	int saved = errno;
	long result = syscall(number, a, b, c, d, e, 0L);

	if (result == -1)
		result = -errno;
	errno = saved;
	return result;
}

long ptrtag_os_reserve(uintptr_t addr, size_t len, bool no_replace)
{
	long flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE |
		     (no_replace ? MAP_FIXED_NOREPLACE : 0);
	long result = ptrtag_os_call(MMAP_CALL, (long)addr, (long)len,
				     PROT_NONE, flags, -1);

	/* A seccomp filter can skip the call and return 0. */
	return result ? result : -EPERM;
}

void ptrtag_os_release(uintptr_t addr, size_t len)
{
	ptrtag_os_call(SYS_munmap, (long)addr, (long)len, 0, 0, 0);
}

int ptrtag_os_page_is_mapped(uintptr_t addr)
{
	unsigned char resident;

	return (int)ptrtag_os_call(SYS_mincore, (long)addr, 1, (long)&resident,
				   0, 0);
}

uintptr_t ptrtag_os_auxv(unsigned long type)
{
	int saved = errno;
	uintptr_t value = getauxval(type);

	errno = saved;
	return value;
}

uintptr_t ptrtag_os_frame(void)
{
	return (uintptr_t)__builtin_frame_address(0);
}

static long open_file(const char *path, long flags)
{
	long fd = ptrtag_os_call(SYS_openat, AT_FDCWD, (long)path,
				 flags | O_CLOEXEC, 0, 0);

	/* 0 may be a filter's fake success, and then is the caller's stdin. */
	if (fd == 0 &&
	    ptrtag_os_call(SYS_openat, AT_FDCWD, (long)"", O_RDONLY, 0, 0) == 0)
		return -EPERM;
	return fd;
}

bool ptrtag_os_exists(const char *path)
{
	long fd = open_file(path, O_PATH);

	if (fd >= 0)
		ptrtag_os_call(SYS_close, fd, 0, 0, 0, 0);
	return fd >= 0;
}

int ptrtag_os_read_line(const char *path, char *line, size_t size)
{
	long fd = open_file(path, O_RDONLY | O_NONBLOCK);
	long got;

	if (fd < 0)
		return (int)fd;

	memset(line, 0, size);
	got = ptrtag_os_call(SYS_read, fd, (long)line, (long)size, 0, 0);
	ptrtag_os_call(SYS_close, fd, 0, 0, 0, 0);
	if (got < 0)
		return (int)got;
	if ((size_t)got == size)
		return -EFBIG;
	line[strcspn(line, "\n")] = '\0';
	return 0;
}
