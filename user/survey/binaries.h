/* SPDX-License-Identifier: MIT */
/* Where in a fleet the programs of --binary run. */
#ifndef PTRTAG_SURVEY_BINARIES_H
#define PTRTAG_SURVEY_BINARIES_H

#include "survey.h"

/*
 * Gives each class the worst verdict of any of them, and the survey all their
 * declarations. @visitor gives the root and the promises.
 */
void judge_binaries(struct survey *survey, char *const *paths, size_t nr_paths,
		    struct program_visitor visitor);

#endif
