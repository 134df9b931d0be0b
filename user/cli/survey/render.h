/* SPDX-License-Identifier: MIT */
/* The forms of a survey. */
#ifndef PTRTAG_CLI_SURVEY_RENDER_H
#define PTRTAG_CLI_SURVEY_RENDER_H

#include "cli/cli.h"
#include "survey/survey.h"

typedef void render_fn(FILE *out, const struct survey *survey);

render_fn render_table, render_json, render_csv, render_html;

#define COUNTED(n, noun) (n), (n) == 1 ? (noun) : noun "s"

/* The sentences that open a survey in every form; the first is its headline. */
json_t *summarise_survey(const struct survey *survey);

/* Says on stderr what could not be read. */
void warn_of_failures(const struct fleet *fleet);

/* A scheme is named only as the answer to something that was asked. */
static inline enum ptrtag_kind scheme_of(const struct survey *survey,
					 struct allowance allowance)
{
	return survey->nr_offers ? PTRTAG_NO_SCHEME : allowance.scheme;
}

/* With @names, each group lists its hosts; without, it only counts them. */
json_t *survey_to_json(const struct survey *survey, bool names);

#endif
