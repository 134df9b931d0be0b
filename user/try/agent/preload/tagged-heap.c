// SPDX-License-Identifier: MIT
/*
 * A heap like Android's, for LD_PRELOAD on arm64: every pointer has one tag in
 * its top byte, and must still have it when it comes back. It links to no libc,
 * so that it fits the program's.
 */
#include <dlfcn.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../messages.h"

#define TAG_SHIFT 56
#define TAG (UINT64_C(0xb4) << TAG_SHIFT)
#define TOP_BYTE (UINT64_C(0xff) << TAG_SHIFT)

/* The function of that name that this one stands in front of. */
#define NEXT(name)                                                          \
	({                                                                  \
		static __typeof__(&(name)) next;                            \
		next ?: (next = (__typeof__(next))dlsym(RTLD_NEXT, #name)); \
	})

static uint64_t tag;

/* Android does not tag an allocator that a program brings with it. */
static void start(void)
{
	static bool has_started;
	void *glibcs;

	if (has_started)
		return;
	has_started = true;
	glibcs = dlsym(RTLD_NEXT, "__libc_malloc");
	if ((!glibcs || glibcs == dlsym(RTLD_NEXT, "malloc")) &&
	    (void *)malloc == dlsym(RTLD_DEFAULT, "malloc") &&
	    !prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE, 0, 0, 0))
		tag = TAG;
}

/* Before any thread is made, as a thread that exists already would not take tags. */
__attribute__((constructor)) static void start_early(void)
{
	start();
}

static void *tagged(void *p)
{
	start();
	return p ? (void *)(uintptr_t)((uintptr_t)p | tag) : NULL;
}

/* As abort(), but the signal has the pointer in it, for the agent. */
static void refuse(void *p)
{
	static const char complaint[] =
		"free: the pointer's tag was changed; Android's allocator aborts on that\n";
	static siginfo_t info = { .si_signo = SIGABRT,
				  .si_code = CHANGED_TAG_CODE };

	(void)!write(STDERR_FILENO, complaint, sizeof(complaint) - 1);
	info.si_addr = p;
	syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), SIGABRT,
		&info);
	abort();
}

static void *untagged(void *p)
{
	if (!tag)
		return p;
	if (p && ((uintptr_t)p & TOP_BYTE) != tag)
		refuse(p);
	return (void *)(uintptr_t)((uintptr_t)p & ~TOP_BYTE);
}

void *malloc(size_t size)
{
	return tagged(NEXT(malloc)(size));
}

void *calloc(size_t count, size_t size)
{
	return tagged(NEXT(calloc)(count, size));
}

void *realloc(void *p, size_t size)
{
	return tagged(NEXT(realloc)(untagged(p), size));
}

void free(void *p)
{
	if (p)
		NEXT(free)(untagged(p));
}

size_t malloc_usable_size(void *p)
{
	return NEXT(malloc_usable_size)(untagged(p));
}

void *memalign(size_t alignment, size_t size)
{
	return tagged(NEXT(memalign)(alignment, size));
}

void *aligned_alloc(size_t alignment, size_t size)
{
	return tagged(NEXT(aligned_alloc)(alignment, size));
}

int posix_memalign(void **p, size_t alignment, size_t size)
{
	int error = NEXT(posix_memalign)(p, alignment, size);

	if (!error)
		*p = tagged(*p);
	return error;
}

void *valloc(size_t size)
{
	return tagged(NEXT(valloc)(size));
}

void *pvalloc(size_t size)
{
	return tagged(NEXT(pvalloc)(size));
}
