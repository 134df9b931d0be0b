// SPDX-License-Identifier: GPL-2.0
/* For ld --wrap. In a static program, that also catches the libraries' calls. */
#include <errno.h>
#include <stddef.h>

#include "faults.h"

/* Before constructors run, a static glibc crashes on a failure of its own. */
static bool libc_has_started;

__attribute__((constructor)) static void note_start(void)
{
	libc_has_started = true;
}

/* The caller, and its depth in the stack, which tells most paths to it apart. */
static bool fails(const char *caller, const char *frame)
{
	static _Thread_local const char *first_frame;
	struct faults *faults = libc_has_started ? armed_faults() : NULL;

	first_frame = first_frame ?: frame;
	if (!faults ||
	    !should_fail(faults, (uint64_t)(caller - (const char *)fails)
						 << 32 |
					 (uint32_t)(frame - first_frame)))
		return false;
	errno = ENOMEM;
	return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker gives these names */
#define WRAP(name, parameters, arguments)                  \
	void *__real_##name parameters;                    \
	void *__wrap_##name parameters                     \
	{                                                  \
		return fails(__builtin_return_address(0),  \
			     __builtin_frame_address(0)) ? \
			       NULL :                      \
			       __real_##name arguments;    \
	}

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t n, size_t size), (n, size))
WRAP(realloc, (void *p, size_t size), (p, size))
/* NOLINTEND(bugprone-reserved-identifier) */
