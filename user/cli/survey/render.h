/* SPDX-License-Identifier: MIT */
/* The forms of a survey. */
#ifndef PTRTAG_CLI_SURVEY_RENDER_H
#define PTRTAG_CLI_SURVEY_RENDER_H

#include "cli/cli.h"
#include "survey/survey.h"

typedef void render_fn(FILE *out, const struct survey *survey);

render_fn render_table, render_json, render_csv, render_html;

/* With @names, each group lists its hosts; without, it only counts them. */
json_t *survey_to_json(const struct survey *survey, bool names);

#endif
