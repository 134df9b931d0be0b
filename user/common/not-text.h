/* SPDX-License-Identifier: MIT */
/* Naming a file that was given where text belongs. */
#ifndef PTRTAG_COMMON_NOT_TEXT_H
#define PTRTAG_COMMON_NOT_TEXT_H

#include <stddef.h>

#define UTF8_BOM "\xef\xbb\xbf"
#define NOT_UTF8 "not UTF-8 text; save it as UTF-8, not UTF-16 or a code page"

/* What the file that starts with these bytes is instead; NULL if it may be text. */
const char *why_not_text(const char *start, size_t length);

#endif
