/* SPDX-License-Identifier: MIT */
/* What is traced (a command, a process, or everything), and when that is over. */
#ifndef PTRTAG_TRACE_TRACEE_H
#define PTRTAG_TRACE_TRACEE_H

#include "trace.h"

struct tracee {
	pid_t command; /* while it runs */
	int status; /* the command's, as a shell gives it */
	int pidfd; /* of a process that we did not start, or -1 */
	int signals;
};

/* Before the tracer starts, so that a wrong PID fails at once. 0 is none. */
bool tracee_open(struct tracee *tracee, pid_t pid, struct error *error);

/*
 * Has @tracer follow the process, or starts @command and has it follow that.
 * If the command cannot be run, status is 126 or 127, and this fails.
 */
bool tracee_start(struct tracee *tracee, struct tracer *tracer, char **command,
		  struct error *error);

/* Waits until events may be there, and returns false when tracing should end. */
bool tracee_wait(struct tracee *tracee, const struct tracer *tracer);

#endif
