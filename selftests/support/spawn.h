/* SPDX-License-Identifier: GPL-2.0 */
/* Running a program as a user would, and looking at what it printed. */
#ifndef SELFTESTS_SPAWN_H
#define SELFTESTS_SPAWN_H

#include <jansson.h>
#include <stdbool.h>

struct outcome {
	int status; /* 128 + N after signal N */
	char *out, *err;
};

struct launch {
	const char *program; /* beside this test; ptrtag if NULL */
	const char *arguments; /* split at spaces */
	const char *last_argument; /* not split */
	const char *input;
	size_t input_length; /* strlen(input) if 0 */
	void (*setup)(void); /* runs in the child, before exec */
};

/* The result stays valid until the next call. */
struct outcome launch(struct launch how);
#define RUN(...) launch((struct launch){ __VA_ARGS__ })

char *beside_this_test(const char *name);

/* Parses the output; the result stays valid until the next call. */
json_t *json_of(struct outcome outcome);

/* A value as text: "47", "absent", "true"; "unknown" for null. */
const char *text_at(const json_t *object, const char *key);

/* Status 2, nothing on stdout, and one line on stderr that has @words. */
bool is_refusal(struct outcome outcome, const char *words);

bool contains(const char *text, const char *words);

#endif
