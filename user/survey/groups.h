/* SPDX-License-Identifier: MIT */
/* The groups of hosts that a survey shows. */
#ifndef PTRTAG_SURVEY_GROUPS_H
#define PTRTAG_SURVEY_GROUPS_H

#include "features.h"
#include "survey.h"

enum grouping {
	BLOCKS,
	BLOCKS_FOR_REASON, /* an index into the blockers' rows */
	CAME,
	CHANGED,
	CHANGED_IN_WAY, /* an index into the differences' rows */
	BLOCKS_SINCE, /* it came or changed, and blocks */
	DROPPED_BY_STEP, /* from 1 */
	HAS_FEATURE, /* an index into features[], here and in the next two */
	MAY_HAVE_FEATURE,
	USES_FEATURE,
	COUNTED_USAGE,
	DISPUTES_FACT,
	SHARES_NAME, /* the first report of each such name */
	PROBED_UNDER_EMULATOR,
};

struct host_group {
	enum grouping by;
	size_t which;
};

#define GROUP(...) ((struct host_group){ __VA_ARGS__ })

bool is_in_group(const struct survey *survey, const struct host *host,
		 struct host_group group);
size_t group_size(const struct survey *survey, struct host_group group);

#endif
