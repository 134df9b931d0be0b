/* SPDX-License-Identifier: MIT */
/* Reading the paths that a survey is given into a fleet. */
#ifndef PTRTAG_SURVEY_READER_H
#define PTRTAG_SURVEY_READER_H

#include "expected.h"
#include "fleet.h"

struct fleet_sources {
	char *const *paths; /* "-" is standard input; ends with NULL */
	uint32_t named_hosts; /* bit i is set for named_hosts[i] */
	struct expected_hosts *expected; /* may be NULL */
	const char *output; /* where the survey will be saved; NULL for stdout */
	/* For --since: a path may be a survey's JSON, and the list only gives names. */
	bool is_old;
};

/*
 * What cannot be read becomes a failure in the fleet. This itself fails only if
 * the output would go into a file of reports.
 */
bool read_fleet(struct fleet *fleet, const struct fleet_sources *sources,
		struct error *error);

#endif
