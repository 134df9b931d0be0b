/* SPDX-License-Identifier: MIT */
/* Sentences that are both printed and given as JSON: an array of strings. */
#ifndef PTRTAG_COMMON_SENTENCES_H
#define PTRTAG_COMMON_SENTENCES_H

#include "json.h"

PRINTF_LIKE(2) void say(json_t *sentences, const char *format, ...);

/* Each on a line, after @before. Takes the reference. */
void print_sentences(FILE *out, json_t *sentences, const char *before);

#endif
