/* SPDX-License-Identifier: MIT */
/* Reading the hosts back from what survey --json printed. */
#ifndef PTRTAG_SURVEY_SAVED_SURVEY_H
#define PTRTAG_SURVEY_SAVED_SURVEY_H

#include "expected.h"
#include "fleet.h"

/* The fleet gets each failure, and each host's facts and name: the @listed one, if any. It keeps @path. */
bool read_saved_survey(struct fleet *fleet, const char *path,
		       const struct expected_hosts *listed,
		       struct error *error);

#endif
