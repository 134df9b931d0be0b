/* SPDX-License-Identifier: MIT */
/* Reading the hosts back from what survey --json printed. */
#ifndef PTRTAG_SURVEY_SAVED_SURVEY_H
#define PTRTAG_SURVEY_SAVED_SURVEY_H

#include "fleet.h"

/* The fleet gets each host's name and facts, and each failure. It keeps @path. */
bool read_saved_survey(struct fleet *fleet, const char *path,
		       struct error *error);

#endif
