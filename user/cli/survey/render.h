/* SPDX-License-Identifier: MIT */
/* The forms of a survey. */
#ifndef PTRTAG_CLI_SURVEY_RENDER_H
#define PTRTAG_CLI_SURVEY_RENDER_H

#include "cli/commands.h"
#include "common/printable.h"
#include "survey/survey.h"

typedef void render_fn(FILE *out, const struct survey *survey);

render_fn render_table, render_json, render_csv, render_html, render_blockers;

/* With \xNN for each byte that a shell, a terminal or Ansible would act on. */
struct printable inert_name(const char *name);

/* Says on stderr which names --blockers cannot give as they are. True if one is left out. */
bool warn_of_unlisted_blockers(const struct survey *survey);

/* Says on stderr what could not be read. */
void warn_of_failures(const struct fleet *fleet);

/* A scheme is named only as the answer to something that was asked. */
static inline enum ptrtag_kind scheme_of(const struct survey *survey,
					 struct scheme_verdict verdict)
{
	return asks_nothing(survey) ? PTRTAG_NO_SCHEME : verdict.kind;
}

/* With @names, each group lists its hosts; without, it only counts them. */
json_t *survey_to_json(const struct survey *survey, bool names);

#endif
