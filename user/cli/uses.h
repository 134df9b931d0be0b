/* SPDX-License-Identifier: MIT */
/* Showing USE() bits, and counts of them. */
#ifndef PTRTAG_CLI_USES_H
#define PTRTAG_CLI_USES_H

#include "commands.h"
#include "host/usage.h"

struct uses_text {
	char text[80];
};

/* "lam,x32" */
struct uses_text uses_to_text(unsigned int uses);
json_t *uses_to_json(unsigned int uses);

void print_usage(FILE *out, const struct usage *usage);

#endif
