/* SPDX-License-Identifier: MIT */
/* How code that must not print hands an error to the command. */
#ifndef PTRTAG_COMMON_ERROR_H
#define PTRTAG_COMMON_ERROR_H

#include <stdarg.h>
#include <stdio.h>

#include "lib/util.h"

struct error {
	char text[512];
};

/* Returns false, for `return set_error(...)`. */
PRINTF_LIKE(2)
static inline bool set_error(struct error *error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(error->text, sizeof(error->text), format, args);
	va_end(args);
	return false;
}

#endif
