/* SPDX-License-Identifier: MIT */
/* A report for a terminal. */
#ifndef PTRTAG_CLI_REPORT_TEXT_H
#define PTRTAG_CLI_REPORT_TEXT_H

#include "host/report.h"

/* A line for each fact, with its meaning, and its source if the report has that. */
void print_facts(FILE *out, const struct report *report);

/* The same, with the host's name and all else that a probe found. */
void print_report(FILE *out, const struct report *report);

#endif
