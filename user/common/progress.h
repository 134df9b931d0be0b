/* SPDX-License-Identifier: MIT */
/* One line on a terminal's standard error, which shows that a long job is moving. */
#ifndef PTRTAG_CLI_PROGRESS_H
#define PTRTAG_CLI_PROGRESS_H

/* Counts a file, and now and then shows its name. */
void show_progress(const char *name);

/* Call it before printing on standard output. warn() and die() do. */
void clear_progress(void);

#endif
