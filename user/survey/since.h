/* SPDX-License-Identifier: MIT */
/* What became of the hosts of an earlier fleet. A host is known by its name, in either case. */
#ifndef PTRTAG_SURVEY_SINCE_H
#define PTRTAG_SURVEY_SINCE_H

#include "fleet.h"
#include "tally.h"

/* For one report of the new fleet. */
struct change {
	bool came;
	const struct tally_row *difference; /* NULL unless its facts changed */
};

struct comparison {
	const char *path; /* of the old reports */
	const struct fleet *old;

	struct change *changes; /* in the order of the new fleet's hosts */
	struct tally differences;
	const char **went; /* their names, in order */
	size_t nr_went, nr_nameless;
};

/* Takes the first two members of @since. */
void compare_fleets(struct comparison *since, const struct fleet *fleet);
void free_comparison(struct comparison *since);

#endif
