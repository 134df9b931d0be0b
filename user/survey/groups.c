// SPDX-License-Identifier: MIT
#include "groups.h"

bool is_in_group(const struct survey *survey, const struct host *host,
		 struct host_group group)
{
	const struct tally_row *reason =
		verdict_on(survey, host->class)->blocks;
	const struct change change = change_of(survey, host);

	switch (group.by) {
	case BLOCKS:
		return reason;
	case BLOCKS_FOR_REASON:
		return reason && reason->index == group.which;
	case CAME:
		return change.came;
	case CHANGED:
		return change.difference;
	case CHANGED_IN_WAY:
		return change.difference &&
		       change.difference->index == group.which;
	case BLOCKS_SINCE:
		return reason && (change.came || change.difference);
	case DROPPED_BY_STEP:
		return verdict_on(survey, host->class)->step == group.which;
	case HAS_FEATURE:
		return feature_state(&features[group.which],
				     &host->class->facts) >= PTRTAG_AVAILABLE;
	case MAY_HAVE_FEATURE:
		return feature_state(&features[group.which],
				     &host->class->facts) == PTRTAG_UNKNOWN;
	case USES_FEATURE:
		return host->usage.of[features[group.which].use];
	case COUNTED_USAGE:
		return host->usage.counted;
	case DISPUTES_FACT:
		return host->disputed >> group.which & 1;
	case PROBED_UNDER_EMULATOR:
		return host->class->facts.emulated == PTRTAG_ACTIVE;
	case SHARES_NAME:
		return host->first_of_name && host->namesakes > 1;
	}
	return false;
}

size_t group_size(const struct survey *survey, struct host_group group)
{
	size_t size = 0;

	for_each_host(host, survey->fleet)
		size += is_in_group(survey, host, group);
	return size;
}
