/* SPDX-License-Identifier: MIT */
/* Keeping text from outside as text. */
#ifndef PTRTAG_COMMON_PRINTABLE_H
#define PTRTAG_COMMON_PRINTABLE_H

#include <stddef.h>

/* Longer text is cut short. */
struct printable {
	char text[2048];
};

/* Writes as \xNN each byte that the locale does not call printable. */
struct printable printable(const char *text);

/* Copies @length bytes of UTF-8. If they do not fit, "..." follows the last whole character. */
void copy_shortened(char *to, size_t size, const char *text, size_t length);

#endif
