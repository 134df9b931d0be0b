/* SPDX-License-Identifier: MIT */
/* Keeping text from outside as text. */
#ifndef PTRTAG_COMMON_PRINTABLE_H
#define PTRTAG_COMMON_PRINTABLE_H

/* Longer text is cut short. */
struct printable {
	char text[2048];
};

/* Writes as \xNN each byte that the locale does not call printable. */
struct printable printable(const char *text);

#endif
