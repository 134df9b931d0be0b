/* SPDX-License-Identifier: MIT */
/* The --host option. */
#ifndef PTRTAG_CLI_HOST_OPTION_H
#define PTRTAG_CLI_HOST_OPTION_H

#include "commands.h"
#include "common/save.h"
#include "host/report.h"

/* The report at @path, or without one this host's. It exits on a bad report. */
static inline void find_host(struct report *report, const char *path,
			     bool try_abis)
{
	struct error error;

	require_other_file(NULL, path);
	if (!path)
		report_this_host(report, try_abis);
	else if (!report_load(report, path, &error))
		die("%s: %s", path, error.text);
}

#endif
