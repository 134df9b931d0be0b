/* SPDX-License-Identifier: MIT */
/* Keeping text from outside as text. */
#ifndef PTRTAG_REPORT_PRINTABLE_H
#define PTRTAG_REPORT_PRINTABLE_H

#include <jansson.h>

/* Longer text is cut short. */
struct printable {
	char text[2048];
};

/* Writes as \xNN each byte that the locale does not call printable. */
struct printable printable(const char *text);

/* A JSON string even for bytes that are not UTF-8. */
json_t *json_text(const char *text);

#endif
