/* SPDX-License-Identifier: MIT */
/* What a fleet allows, and who holds it back. */
#ifndef PTRTAG_SURVEY_SURVEY_H
#define PTRTAG_SURVEY_SURVEY_H

#include <time.h>

#include "fleet.h"
#include "verdict/advice.h"
#include "verdict/verdict.h"

struct class_verdict {
	/* Of the program as it is, whatever needs are asked beside it. */
	enum answer answer;
	char reason[sizeof(((struct verdict *)0)->reason)];

	/* For the hardest declaration. */
	struct safe_kinds safe;
	struct scheme_verdict alone;
	size_t step; /* the one that drops this class, from 1; or 0 */
	enum ptrtag_kind blamed_scheme;
	struct ptrtag_verdict
		blame; /* why that scheme cannot give it one more bit */
};

/* Dropping the fewest further hosts that gains a tag bit. */
struct step {
	size_t nr_hosts;
	struct scheme_verdict rest;
};

enum fleet_verdict {
	FLEET_NOTHING_ASKED,
	FLEET_SAFE,
	FLEET_UNSAFE,
	FLEET_CANNOT_TELL,
	FLEET_INCOMPLETE,
};

struct ages {
	const struct host *oldest, *newest; /* NULL if no report has a time */
	time_t oldest_time, newest_time;
	size_t nr_undated;
};

struct survey {
	const struct fleet *fleet;
	const struct program *program; /* of --binary, or else just the needs */
	const char *binary_path; /* NULL without one */

	enum fleet_verdict verdict;
	size_t answers[NR_ANSWERS]; /* for the program, in hosts */
	/* The program with the given needs applied, its hardest declaration first. */
	struct program asked;
	struct scheme_verdict
		schemes[MAX_DECLARATIONS]; /* for all hosts at once */
	struct advice advice; /* only if nothing is asked */
	struct class_verdict *classes; /* to be freed */
	struct step steps[TAG_WIDTHS];
	size_t nr_steps;
	struct ages ages;
};

/* Takes the first three members of @survey, and sets the rest. */
void judge_fleet(struct survey *survey, const struct given_needs *given);

static inline bool asks_nothing(const struct survey *survey)
{
	return survey->asked.nr_declarations == 1 &&
	       !needs_ask_something(&survey->asked.declarations->needs);
}

static inline const struct class_verdict *
verdict_on(const struct survey *survey, const struct host_class *class)
{
	return &survey->classes[class->index];
}

#endif
