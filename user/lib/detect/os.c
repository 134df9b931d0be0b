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

/* For a CPU that takes the arguments in registers 0 to 5, and answers in the first. */
/* clang-format off */
#define RETURN_CALL(instruction, prefix, number_register, ...)                 \
	register long r0 __asm__(prefix "0") = a, r1 __asm__(prefix "1") = b,  \
		      r2 __asm__(prefix "2") = c, r3 __asm__(prefix "3") = d,  \
		      r4 __asm__(prefix "4") = e, r5 __asm__(prefix "5") = 0,  \
		      rn __asm__(number_register) = number;                    \
									       \
	__asm__ volatile(instruction : "+r"(r0) : "r"(r1), "r"(r2), "r"(r3),   \
			 "r"(r4), "r"(r5), "r"(rn) : __VA_ARGS__);             \
	return r0
/* clang-format on */

/*
 * libc's syscall() sets errno, which an ifunc resolver may not have yet. The
 * other ABIs choose a scheme without a call that fails.
 */
long ptrtag_os_call(long number, long a, long b, long c, long d, long e)
{
#if defined(__x86_64__) && defined(__LP64__)
	register long r10 __asm__("r10") = d, r8 __asm__("r8") = e,
			  r9 __asm__("r9") = 0;

	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
			 : "rcx", "r11", "memory");
	return number;
#elif defined(__aarch64__)
	RETURN_CALL("svc 0", "x", "x8", "memory");
#elif defined(__riscv)
	RETURN_CALL("ecall", "a", "a7", "memory");
#elif defined(__loongarch64)
	RETURN_CALL("syscall 0", "$a", "$a7", "$t0", "$t1", "$t2", "$t3", "$t4",
		    "$t5", "$t6", "$t7", "$t8", "memory");
#else
	int saved = errno;
	long result = syscall(number, a, b, c, d, e, 0L);

	if (result == -1)
		result = -errno;
	errno = saved;
	return result;
#endif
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

/* It sets errno only for an entry that is missing, and Linux gives all that we ask for. */
uintptr_t ptrtag_os_auxv(unsigned long type)
{
	return getauxval(type);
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
