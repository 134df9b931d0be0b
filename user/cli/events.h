/* SPDX-License-Identifier: MIT */
/* Showing a trace, as text or as JSON Lines. */
#ifndef PTRTAG_CLI_EVENTS_H
#define PTRTAG_CLI_EVENTS_H

#include "trace/trace.h"

struct event_log {
	FILE *out;
	const struct ptrtag_facts *host;
	uint64_t start_ns;
	uint64_t seen[NR_EVENT_KINDS];
};

/* @context is a struct event_log. */
void show_event(const struct event *event, void *context);

void show_summary(const struct event_log *log, struct losses losses);

#endif
