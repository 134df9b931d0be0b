/* SPDX-License-Identifier: MIT */
/* A picture of a word's bits. */
#ifndef PTRTAG_CLI_DRAW_H
#define PTRTAG_CLI_DRAW_H

#include <ptrtag.h>

/* A letter for each bit, the highest first. */
struct word_picture {
	char bits[64 + 1];
};

struct word_picture picture_of_pointer(struct ptrtag_scheme s,
				       uint64_t may_be_set);

/* Prints each kind of value that the word holds, with a ruler and a key. */
void draw_scheme(struct ptrtag_scheme s, uint64_t may_be_set);

#endif
