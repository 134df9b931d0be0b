/* SPDX-License-Identifier: MIT */
/* What a fleet allows, and which hosts block what was asked. */
#ifndef PTRTAG_SURVEY_SURVEY_H
#define PTRTAG_SURVEY_SURVEY_H

#include <time.h>

#include "since.h"
#include "verdict/advice.h"
#include "verdict/verdict.h"

struct class_verdict {
	const struct tally_row *blocks; /* why, in words; NULL if it does not */

	/* Of the binaries as they are, whatever needs are asked beside them. */
	enum answer answer;
	char *reason; /* NULL if they run */

	/* Of the stated assumptions. */
	enum answer assumed;

	/* For the hardest declaration. */
	struct safe_kinds safe;
	struct scheme_verdict alone;
	size_t step; /* the one that drops this class, from 1; or 0 */
	/* Why that scheme cannot give it one more bit; with none, why an assumption fails. */
	enum ptrtag_kind blamed_scheme;
	const char *obstacle;
	char *blame;
	char *blame_in_words; /* NULL for an assumption */
};

/* Dropping the hosts where an assumption fails, or the fewest further ones that gains a tag bit. */
struct step {
	bool is_for_assumptions;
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
	const struct program *stated; /* the assumptions that options give */
	const char *binary_path; /* NULL without one; with several, all of them */
	const struct comparison *since; /* may be NULL */

	struct program binaries; /* their declarations, and what bears on those */
	size_t nr_binary_paths, nr_binaries, nr_unreadable_binaries;
	json_t *missing_libraries; /* a set of names */

	enum fleet_verdict verdict;
	bool needs_one_scheme; /* not if a program chooses on each host */
	struct tally blockers; /* by their reasons */
	enum ptrtag_kind scheme_without_blockers; /* if it needs one */
	/* In hosts: for the binaries, and for the stated assumptions. */
	size_t answers[NR_ANSWERS], assumed[NR_ANSWERS];
	/* The binaries with the given needs applied, the hardest declaration first. */
	struct program asked;
	struct scheme_verdict
		schemes[MAX_DECLARATIONS]; /* for all hosts at once */
	struct advice advice; /* only if nothing is asked */
	struct class_verdict *classes;
	struct step steps[1 + TAG_WIDTHS];
	size_t nr_steps;
	struct ages ages;
};

/* Takes the first four members of @survey. judge_binaries() may come between these two. */
void open_survey(struct survey *survey);
void judge_fleet(struct survey *survey, const struct given_needs *given);
void close_survey(struct survey *survey);

/* Whether no tag bits or values are asked for. */
static inline bool asks_nothing(const struct survey *survey)
{
	return survey->asked.nr_declarations == 1 &&
	       !needs_ask_something(&survey->asked.declarations->needs);
}

/* Then how many tag bits would fit is beside the point. */
static inline bool only_assumes(const struct survey *survey)
{
	return survey->stated->nr_assumptions && asks_nothing(survey);
}

static inline bool has_question(const struct survey *survey)
{
	return survey->binary_path || survey->stated->nr_assumptions ||
	       !asks_nothing(survey);
}

static inline struct change change_of(const struct survey *survey,
				      const struct host *host)
{
	return survey->since ?
		       survey->since->changes[host - survey->fleet->hosts] :
		       (struct change){ 0 };
}

static inline const struct class_verdict *
verdict_on(const struct survey *survey, const struct host_class *class)
{
	return &survey->classes[class->index];
}

#endif
