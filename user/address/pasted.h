/* SPDX-License-Identifier: MIT */
/* The number in something that was pasted from a log. */
#ifndef PTRTAG_ADDRESS_PASTED_H
#define PTRTAG_ADDRESS_PASTED_H

#include "common/error.h"

/* @text is the number alone, or a line of gdb, dmesg, strace, a sanitizer or a tombstone. */
bool parse_pasted(const char *text, uint64_t *value, struct error *error);

#endif
