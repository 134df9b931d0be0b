/* SPDX-License-Identifier: MIT */
/* Building and printing JSON. Each of these exits if memory runs out. */
#ifndef PTRTAG_COMMON_JSON_H
#define PTRTAG_COMMON_JSON_H

#include <jansson.h>

#include "lib/util.h"

/* Takes the reference. */
void print_json_line(FILE *out, json_t *json);

/* The same, but indented on a terminal. */
void print_json_to(FILE *out, json_t *json);
void print_json(json_t *json);

json_t *json_mask(uint64_t mask);

/* Null if @count is negative. */
json_t *json_count_or_null(int count);

/* Its name, or null. */
json_t *json_scheme(enum ptrtag_kind kind);

/* Appends, taking the reference; exits if memory ran out. */
void json_add(json_t *array, json_t *value);
void json_put(json_t *object, const char *key, json_t *value);

/* A JSON string even for bytes that are not UTF-8. */
json_t *json_text(const char *text);

/* The same, but null for "". */
json_t *json_text_or_null(const char *text);

#endif
