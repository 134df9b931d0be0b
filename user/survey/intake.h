/* SPDX-License-Identifier: MIT */
/* Reading files into a fleet. Parsing runs on every core, and order is kept. */
#ifndef PTRTAG_SURVEY_INTAKE_H
#define PTRTAG_SURVEY_INTAKE_H

#include "fleet.h"

struct intake;

/* Until it is finished, nobody else may use jansson: it has our allocator. */
struct intake *intake_start(struct fleet *fleet);

/* "-" is standard input. What goes wrong becomes a failure in the fleet. */
void intake_file(struct intake *intake, const char *path);
void intake_fail(struct intake *intake, const char *path, const char *why);

void intake_finish(struct intake *intake);

#endif
