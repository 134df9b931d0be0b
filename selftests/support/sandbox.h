/* SPDX-License-Identifier: GPL-2.0 */
/* The sandboxes that users' processes live in. Each aborts if it cannot. */
#ifndef SELFTESTS_SANDBOX_H
#define SELFTESTS_SANDBOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#ifdef SYS_mmap2
#define NR_MMAP SYS_mmap2
#else
#define NR_MMAP SYS_mmap
#endif

#ifdef SYS_arch_prctl
#define NR_TAG_CONTROL SYS_arch_prctl
#else
#define NR_TAG_CONTROL SYS_prctl
#endif

/* With @error 0, the call does nothing and seems to succeed. */
void fail_call(long number, int error);

/* Only when the low 32 bits of that argument have a bit of @bits. */
void fail_call_with_bits(long number, unsigned int argument, uint32_t bits,
			 int error);

/* Makes prctl(@option) return @value, here and in every program to come. */
void fake_prctl(int option, long value);

/* As SystemCallArchitectures=native does; with @error, fails them instead. */
void forbid_foreign_abis(int error);

void kill_unless_one_of(const long *numbers, size_t count);

/* Leaves no room for another page. */
void exhaust_address_space(void);

/* Mounts an empty file system over @directory. False without the privilege. */
bool hide_directory(const char *directory);

void write_file(const char *path, const char *text);

/* One with a limit of 24 MiB. Only for a guest. */
void enter_a_small_cgroup(void);

#endif
