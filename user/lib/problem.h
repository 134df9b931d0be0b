/* SPDX-License-Identifier: MIT */
/* How code that must not print hands an error to the command. */
#ifndef PTRTAG_LIB_PROBLEM_H
#define PTRTAG_LIB_PROBLEM_H

#include <stdarg.h>
#include <stdio.h>

#include "util.h"

struct problem {
	char text[512];
};

/* Returns false, for `return complain(...)`. */
PRINTF_LIKE(2)
static inline bool complain(struct problem *problem, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(problem->text, sizeof(problem->text), format, args);
	va_end(args);
	return false;
}

#endif
