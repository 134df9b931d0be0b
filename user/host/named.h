/* SPDX-License-Identifier: MIT */
/* Hosts by name: the reports of real kernels, built into the command. */
#ifndef PTRTAG_HOST_NAMED_H
#define PTRTAG_HOST_NAMED_H

#include "report.h"

#define NR_NAMED_HOSTS 16

struct named_host {
	const char *name;
	const char *where; /* people meet it */
	const char *guest; /* the test guest that gave its report */
	const char *text; /* of that report */
	const char *changes; /* a JSON object, if it is only derived from that */
};

extern const struct named_host named_hosts[NR_NAMED_HOSTS];

/* NULL if no host has that name. */
const struct named_host *find_named_host(const char *name);

/* Its report, under its own name. */
json_t *named_host_to_json(const struct named_host *host);
void load_named_host(struct report *report, const struct named_host *host);

#endif
