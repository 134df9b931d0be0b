/* SPDX-License-Identifier: MIT */
/* What stands in the way on a host, in an operator's words. Each result is to be freed. */
#ifndef PTRTAG_SURVEY_OBSTACLES_H
#define PTRTAG_SURVEY_OBSTACLES_H

#include "verdict/verdict.h"

/* Why @kind is not safe there for @needs, such as "MTE may tag bits 59..56". */
char *describe_unsafe_scheme(const struct ptrtag_facts *host,
			     const struct ptrtag_needs *needs,
			     enum ptrtag_kind kind);

/* "the program needs pages of at most 16K, but pages are 64K"; NULL if it holds. */
char *describe_failed_assumption(const struct ptrtag_facts *host,
				 const struct assumption *assumption,
				 const struct ptrtag_needs *promises);

#endif
