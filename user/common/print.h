/* SPDX-License-Identifier: MIT */
/* Messages on stderr, and ending the program. */
#ifndef PTRTAG_COMMON_PRINT_H
#define PTRTAG_COMMON_PRINT_H

#include "lib/util.h"

enum {
	EXIT_YES,
	EXIT_NO,
	EXIT_TROUBLE
};

/* The two arguments for "%zu %s": 1 host, 2 hosts. */
#define COUNTED(n, noun) (n), (n) == 1 ? (noun) : noun "s"

/* Prints one line on stderr. */
PRINTF_LIKE(1) void warn(const char *format, ...);

/* The same, and exits with EXIT_TROUBLE. */
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);

static inline void require_memory(bool had)
{
	if (!had)
		die("out of memory");
}

static inline void *or_out_of_memory(void *p)
{
	require_memory(p);
	return p;
}

/* These three give memory that is to be freed. */
void *allocate_or_die(size_t size);
char *copy_or_die(const char *text);
PRINTF_LIKE(1) char *format_or_die(const char *format, ...);

/* Exits with an error if stdout could not be written. */
void flush_output(void);

/* Flushes, and exits with @status. */
_Noreturn void finish(int status);

#endif
