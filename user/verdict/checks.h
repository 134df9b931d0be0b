/* SPDX-License-Identifier: MIT */
/* The checks that make up a verdict: one for each kind of assumption. */
#ifndef PTRTAG_VERDICT_CHECKS_H
#define PTRTAG_VERDICT_CHECKS_H

#include "verdict.h"

/* It calls downgrade() for each assumption that @host does not bear out. */
typedef void check_fn(struct verdict *verdict, const struct program *program,
		      const struct ptrtag_facts *host);

check_fn check_loading, check_declarations, check_marks, check_assumptions,
	check_this_machine;

/*
 * The best case: each unknown fact turns out well, and the program switches
 * untagging on.
 */
struct ptrtag_facts at_best(struct ptrtag_facts facts,
			    const struct ptrtag_needs *needs);

/* Comes first. Returns whether the host's facts apply to this program at all. */
bool check_abi(struct verdict *verdict, const struct program *program,
	       const struct ptrtag_facts *host);

/* The first reason for the worst answer is kept. */
PRINTF_LIKE(3)
void downgrade(struct verdict *verdict, enum answer answer, const char *format,
	       ...);

/* Downgrades to @without, unless @state is usable or unknown. */
void require_feature(struct verdict *verdict, const char *who, const char *fact,
		     enum ptrtag_state state, enum answer without);

#endif
