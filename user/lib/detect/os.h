/* SPDX-License-Identifier: MIT */
/*
 * Everything that detection asks of the operating system.
 *
 * A failure is a negative errno. No call here changes errno, allocates, is a
 * cancellation point, or passes through a sanitizer's interceptor. Tests link
 * a model of a kernel in place of os.c.
 */
#ifndef PTRTAG_LIB_DETECT_OS_H
#define PTRTAG_LIB_DETECT_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

long ptrtag_os_call(long number, long a, long b, long c, long d, long e);

/* Maps inaccessible memory. @addr is a hint, unless @no_replace demands it. */
long ptrtag_os_reserve(uintptr_t addr, size_t len, bool no_replace);
void ptrtag_os_release(uintptr_t addr, size_t len);

/* 0 if the page at @addr is mapped, and -ENOMEM if it is not. */
int ptrtag_os_page_is_mapped(uintptr_t addr);

/* An entry of the auxiliary vector, or 0. */
uintptr_t ptrtag_os_auxv(unsigned long type);

/* An address in the calling thread's stack. */
uintptr_t ptrtag_os_frame(void);

bool ptrtag_os_exists(const char *path);

/* Reads a one-line file, without its line feed. -EFBIG if it does not fit. */
int ptrtag_os_read_line(const char *path, char *line, size_t size);

#endif
