/* SPDX-License-Identifier: MIT */
/* A picture of a word's bits. */
#ifndef PTRTAG_CLI_DRAW_H
#define PTRTAG_CLI_DRAW_H

#include "verdict/verdict.h"

/* A letter for each bit, the highest first. */
struct word_picture {
	char bits[64 + 1];
};

struct word_picture picture_of_pointer(struct ptrtag_scheme s,
				       uint64_t may_be_set);

/* Prints each kind of value that the word holds, with a ruler and a key. */
void draw_scheme(struct ptrtag_scheme s, uint64_t may_be_set);

/* Who owns each bit of a pointer on the host, and which of them @kept loses. */
void draw_kept_bits(const struct assumption_verdict *verdict, uint64_t kept);

/* The bits of @value, and who owns each on the host. */
void draw_value(uint64_t value, const struct ptrtag_facts *host);

#endif
