/* SPDX-License-Identifier: MIT */
/* Watching processes through BPF. Nothing is pinned, so nothing outlives us. */
#ifndef PTRTAG_TRACE_TRACE_H
#define PTRTAG_TRACE_TRACE_H

#include <sys/types.h>

#include "common/error.h"
#include "host/usage.h"

struct process {
	struct identity who;
	unsigned int uses; /* USE() bits, of any of its threads */
	unsigned int high_mappings;
	uint64_t last_address; /* of the highest one */
};

struct census {
	struct usage usage;
	struct process
		*processes; /* those that use something, by PID; to be freed */
	size_t nr_processes;
};

bool take_census(struct census *census, const struct ptrtag_facts *host,
		 struct error *error);

struct trace_options {
	bool only_followed;
	bool x32_calls;
	unsigned int buffer_bytes; /* a power of two */
	void (*show)(const struct event *event, void *context);
	void *context;
};

struct losses {
	uint64_t events;
	uint64_t skipped; /* runs of a hook, which may or may not have been events */
	uint64_t children; /* tasks that could not be followed */
};

struct tracer;

/* NULL with an error that says what is missing. */
struct tracer *start_tracer(const struct trace_options *options,
			    const struct ptrtag_facts *host,
			    struct error *error);

/* Traces that process too: its threads, and the children that it has from now on. */
bool tracer_follow(struct tracer *tracer, int pidfd, struct error *error);

/* Readable while events wait. */
int tracer_fd(const struct tracer *tracer);

/*
 * Shows a limited number of events, so that a flood cannot keep the caller from
 * its signals.
 */
void tracer_show_some(struct tracer *tracer);

/* Detaches, shows the rest, and frees it. */
struct losses stop_tracer(struct tracer *tracer);

#endif
