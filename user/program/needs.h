/* SPDX-License-Identifier: MIT */
/* The table of needs, for code that treats them all alike. */
#ifndef PTRTAG_PROGRAM_NEEDS_H
#define PTRTAG_PROGRAM_NEEDS_H

#include <jansson.h>

#include "lib/util.h"

#define NEED_ID(member, ...) NEED_##member,

enum need_id {
	PTRTAG_EACH_NEED_(NEED_ID) NR_NEEDS
};

enum need_type {
	NEED_IS_NUMBER,
	NEED_IS_POWER_OF_TWO,
	NEED_IS_WORD,
	NEED_IS_FLAG
};

enum need_role {
	NEED_IS_ASKED,
	NEED_IS_PROMISED
};

/* <ptrtag/needs.h> explains the columns. */
struct need {
	const char *name;
	enum need_type type;
	enum need_role role;
	size_t least, most, limit_of_advice;
	const char *words;
};

extern const struct need need_table[NR_NEEDS];

#define for_each_need(id) for (enum need_id id = 0; id < NR_NEEDS; id++)

size_t need_value(const struct ptrtag_needs *needs, enum need_id id);
void set_need(struct ptrtag_needs *needs, enum need_id id, size_t value);

/* Whether anything is asked of a host, rather than only promised to it. */
bool needs_ask_something(const struct ptrtag_needs *needs);

struct need_text {
	char text[32];
};

/* "--tag-bits" */
struct need_text need_option(enum need_id id);

/* The word for that value of a need whose type is WORD. */
struct need_text need_word(enum need_id id, size_t value);

struct needs_text {
	char text[NR_NEEDS * 32];
};

/* The options that give these needs. */
struct needs_text needs_to_options(const struct ptrtag_needs *needs);

/* Those of @needs that are promised, and the options for those that are not zero. */
struct ptrtag_needs promises_in(const struct ptrtag_needs *needs);
struct needs_text promises_to_options(const struct ptrtag_needs *needs);

json_t *needs_to_json(const struct ptrtag_needs *needs);

#endif
