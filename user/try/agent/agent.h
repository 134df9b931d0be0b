/* SPDX-License-Identifier: MIT */
/* The parts of the agent. */
#ifndef PTRTAG_TRY_AGENT_AGENT_H
#define PTRTAG_TRY_AGENT_AGENT_H

#include <sys/types.h>

#include "messages.h"

struct job {
	char **arguments, **variables; /* each ends with NULL */
	size_t nr_arguments, nr_variables;
	char *directory;
	struct settings settings;
};

/* Sets up one run's files, in its own process. It calls give_up() on failure. */
typedef void enter_fn(const struct job *job);

/* Runs the job as often as @channel asks, and relays its streams. @enter may be NULL. */
void serve(int channel, enter_fn *enter);

/* In a run's process: sends "cannot @what: @name", with errno's reason, and exits. */
_Noreturn void give_up(const char *what, const char *name);

/* Starts the program on the standard @streams, and sends @events_to all that becomes of it. */
_Noreturn void supervise(const struct job *job, const int streams[3],
			 int events_to, enter_fn *enter);

/* The whole of /proc/@pid/@name, to be freed; NULL on failure. */
char *read_proc(pid_t pid, const char *name, size_t *size);

#endif
