/* SPDX-License-Identifier: MIT */
/* The hosts that keep the answer from being yes. Without them, it would be. */
#ifndef PTRTAG_SURVEY_BLOCKERS_H
#define PTRTAG_SURVEY_BLOCKERS_H

#include "survey.h"

/* For judge_fleet(), once it has judged the classes, whose @facts are as a process finds them. */
void find_blockers(struct survey *survey, const struct ptrtag_facts *facts);

/* The kind that suits the most hosts, given a mask of @kinds for each class; or 0. */
enum ptrtag_kind most_widely_safe(const struct fleet *fleet,
				  const uint32_t *kinds);

#endif
