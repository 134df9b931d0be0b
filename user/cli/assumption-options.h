/* SPDX-License-Identifier: MIT */
/* The ASSUMPTIONS options. */
#ifndef PTRTAG_CLI_ASSUMPTION_OPTIONS_H
#define PTRTAG_CLI_ASSUMPTION_OPTIONS_H

#include "need-options.h"

enum {
	OPTION_POINTER_BITS = FIRST_OPTION_AFTER_NEEDS,
	OPTION_KEEPS,
	OPTION_MIN_ADDRESS_BITS,
	OPTION_RESERVES,
	OPTION_MAX_PAGE_SIZE,
	OPTION_SIGN_EXTENDED,
	FIRST_OPTION_AFTER_ASSUMPTIONS
};

/* clang-format off */
#define ASSUMPTION_OPTIONS                                                        \
	{ "pointer-bits", required_argument, NULL, OPTION_POINTER_BITS },         \
	{ "keeps", required_argument, NULL, OPTION_KEEPS },                       \
	{ "min-address-bits", required_argument, NULL, OPTION_MIN_ADDRESS_BITS }, \
	{ "reserves", required_argument, NULL, OPTION_RESERVES },                 \
	{ "max-page-size", required_argument, NULL, OPTION_MAX_PAGE_SIZE },       \
	{ "sign-extended", no_argument, NULL, OPTION_SIGN_EXTENDED }
/* clang-format on */

/* A value is 0 if it was not given. */
struct given_assumptions {
	uint64_t values[NR_ASSUMPTION_KINDS];
	bool sign_extended;
	struct given_needs needs;
};

/* Takes one of those options, or a need's, with optarg. These exit on bad input. */
void take_assumption(struct given_assumptions *given, int option);

/* Gives @program the assumptions, and the promises among the needs. */
void apply_given_assumptions(struct program *program,
			     const struct given_assumptions *given);

struct options_text {
	char text[384];
};

/* The options that give the program's assumptions and its promises. */
struct options_text assumptions_to_options(const struct program *program);

void print_assumptions_help(void);

#endif
