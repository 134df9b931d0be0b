/* SPDX-License-Identifier: MIT */
/* Just enough to run without libc, so that no 32-bit libc need be installed. */
#ifndef PTRTAG_BENCH_ABI_BARE_H
#define PTRTAG_BENCH_ABI_BARE_H

#include <stdint.h>

#ifdef __i386__
enum {
	READ = 3,
	WRITE = 4,
	BRK = 45,
	GETPPID = 64,
	EXIT = 1
};
#else
enum {
	READ = 0,
	WRITE = 1,
	BRK = 12,
	GETPPID = 110,
	EXIT = 60
};
#endif

uintptr_t system_call(uintptr_t number, uintptr_t a, uintptr_t b, uintptr_t c);

/* What the program defines; it gets its two arguments as numbers. */
void bare_main(uint32_t job, uint32_t items);

/* In pic.c, which is compiled as for a shared library. */
uint32_t touch_globals(uint32_t x);

#endif
