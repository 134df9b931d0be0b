/* SPDX-License-Identifier: MIT */
/* The --host option. */
#ifndef PTRTAG_CLI_HOST_H
#define PTRTAG_CLI_HOST_H

#include "cli.h"
#include "report/report.h"

/* The report at @path, or without one this host's. It exits on a bad report. */
static inline void find_host(struct report *report, const char *path,
			     bool try_abis)
{
	struct problem problem;

	if (!path)
		report_this_host(report, try_abis);
	else if (!report_load(report, path, &problem))
		die("%s: %s", path, problem.text);
}

#endif
