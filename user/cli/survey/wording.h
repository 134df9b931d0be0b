/* SPDX-License-Identifier: MIT */
/* A survey in words, once for the terminal and the page. Lists are JSON arrays of strings. */
#ifndef PTRTAG_CLI_SURVEY_WORDING_H
#define PTRTAG_CLI_SURVEY_WORDING_H

#include "render.h"
#include "survey/groups.h"

struct sentence {
	char text[128];
};

/* The sentences that open a survey; the first is its headline. In summary.c. */
json_t *summarise_survey(const struct survey *survey);

/* What follows the name of a feature that is not absent: "", "?" or ":off". */
const char *state_suffix(enum ptrtag_state state);

/* Its arch, page, CPU, max and default widths, heap tags, tag bits and features. */
json_t *describe_class(const struct survey *survey,
		       const struct host_class *class);

/* What the fleet gains by step @number, from 1; and why, for the classes that it drops. */
struct sentence describe_step(const struct survey *survey, size_t number);
json_t *explain_step(const struct survey *survey, size_t number);

struct sentence describe_usage(const struct survey *survey);

/* Something to know about some hosts, which does not change the verdict. */
struct oddity {
	struct sentence sentence;
	struct host_group hosts;
};

#define MOST_ODDITIES (NR_HOST_FACTS + 2)

size_t find_oddities(const struct survey *survey,
		     struct oddity oddities[MOST_ODDITIES]);

#endif
