/* SPDX-License-Identifier: MIT */
/* The --host option: a report's file, or else a host's name. These exit on failure. */
#ifndef PTRTAG_CLI_HOST_OPTION_H
#define PTRTAG_CLI_HOST_OPTION_H

#include "host/named.h"

/* Whether @argument is to be taken for a path. A directory does not hide a name. */
bool names_a_file(const char *argument);

/* It lists the names if that is none of them. */
const struct named_host *require_named_host(const char *name);

/* Without @argument, this host's report. */
void find_host(struct report *report, const char *argument, bool try_abis);

/* For a command that takes several: adds one host, or every named one for "all". */
struct host_choice {
	struct report *reports; /* to be freed */
	size_t count;
};

void add_hosts(struct host_choice *choice, const char *argument, bool try_abis);

#endif
