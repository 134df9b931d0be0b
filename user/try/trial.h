/* SPDX-License-Identifier: MIT */
/* Trying a command under a host's worst case, and against a control if it fails. */
#ifndef PTRTAG_TRY_TRIAL_H
#define PTRTAG_TRY_TRIAL_H

#include "host/named.h"
#include "session.h"
#include "worst-case.h"

struct try_options {
	char **command;
	const struct named_host *host; /* NULL for this machine */
	const char *root, *kernel; /* or NULL */
	unsigned long repeat, timeout, memory_mib;
	bool compares_output;
	int output; /* where the program's standard output is shown */
};

enum outcome {
	SURVIVES,
	BREAKS,
	FAILS_ANYWAY, /* the control fails too */
	OUTPUT_VARIES, /* between two runs of the control */
	TOO_SLOW, /* it timed out, and the control was not far from that */
};

struct try_result {
	enum outcome outcome;
	struct report host;
	const char *ordinary_host; /* NULL on this machine */
	struct worst_case worst;

	/* The last of each. A count may be 0. */
	struct run run, control;
	unsigned long nr_runs, nr_controls;
	bool needs_brk; /* so its heap from brk() was left low */
	size_t differing_line; /* of the output, from 1; 0 if none is known to */
};

/* It exits if the command cannot be run. */
void run_trial(const struct try_options *options, struct try_result *result);
void free_try_result(struct try_result *result);

static inline bool has_failed(const struct run *run)
{
	return run->timed_out || run->ending.status;
}

#endif
