/* SPDX-License-Identifier: MIT */
/* The ASSUMPTIONS options. */
#ifndef PTRTAG_CLI_ASSUMPTION_OPTIONS_H
#define PTRTAG_CLI_ASSUMPTION_OPTIONS_H

#include "need-options.h"

/* A value is 0 if it was not given. */
struct given_assumptions {
	uint64_t values[NR_ASSUMPTION_KINDS];
	bool sign_extended;
	struct given_needs needs;
};

/* Takes an assumption's option, or a need's, with optarg. These exit on bad input. */
void take_assumption(struct given_assumptions *given, int option);

/* Gives @program the assumptions, and the promises among the needs. */
void apply_given_assumptions(struct program *program,
			     const struct given_assumptions *given);

struct options_text {
	char text[384];
};

/* The options that give the program's assumptions and its promises. */
struct options_text assumptions_to_options(const struct program *program);

#endif
