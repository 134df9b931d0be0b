// SPDX-License-Identifier: MIT
#include <string.h>

#include "catalogue.h"

static const struct group *const groups[] = { &tag_group,     &int_group,
					      &double_group,  &pool_group,
					      &abi_group,     &scan_group,
					      &dispatch_group };

bool cursor_start(struct cursor *cursor, const char *pattern)
{
	*cursor = (struct cursor){ .parts = { "*", "*", "*" } };
	while (*pattern) {
		size_t length = strcspn(pattern, "/");

		if (cursor->nr_parts == ARRAY_SIZE(cursor->parts) ||
		    length >= sizeof(cursor->parts[0]))
			return false;
		snprintf(cursor->parts[cursor->nr_parts++], length + 1, "%s",
			 pattern);
		pattern += length + (pattern[length] == '/');
	}
	return true;
}

static bool is_a_group(const char *part)
{
	for_each(group, groups)
		if (!strcmp(part, (*group)->name))
			return true;
	return false;
}

static bool matches(const struct cursor *cursor, const char *group,
		    const char *workload)
{
	if (cursor->nr_parts == 1 && !is_a_group(cursor->parts[0]) &&
	    name_matches(cursor->parts[0], workload))
		return true;
	return name_matches(cursor->parts[0], group) &&
	       name_matches(cursor->parts[1], workload);
}

static void name_trial(struct trial *trial, const char *group,
		       const struct workload *workload, size_t items)
{
	bool millions = items % 1000000 == 0, thousands = items % 1000 == 0;
	size_t unit = millions ? 1000000 : thousands ? 1000 : 1;

	*trial = (struct trial){ .about = workload->about, .items = items };
	snprintf(trial->name, sizeof(trial->name), "%s/%s-%zu%s", group,
		 workload->name, items / unit,
		 millions  ? "m" :
		 thousands ? "k" :
			     "");
}

bool cursor_next(struct cursor *cursor, struct trial *trial)
{
	while (cursor->group < ARRAY_SIZE(groups)) {
		const struct group *group = groups[cursor->group];
		const struct workload *workload =
			&group->workloads[cursor->workload];

		name_trial(trial, group->name, workload,
			   workload->sizes[cursor->size]);
		cursor->current = workload;

		if (!workload->sizes[++cursor->size]) {
			cursor->size = 0;
			cursor->workload++;
		}
		if (cursor->workload == group->nr_workloads) {
			cursor->workload = 0;
			cursor->group++;
		}
		if (matches(cursor, group->name, strchr(trial->name, '/') + 1))
			return true;
	}
	return false;
}

bool cursor_prepare(const struct cursor *cursor, struct trial *trial)
{
	trial->wanted = cursor->parts[2];
	cursor->current->prepare(trial, cursor->current->argument);

	if (trial->out_of_memory) {
		trial_skip_all(trial, TOO_LITTLE_MEMORY);
		return true;
	}
	return trial->nr_variants > 1 ||
	       name_matches(trial->wanted, trial->variants[0].name);
}
