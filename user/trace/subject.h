/* SPDX-License-Identifier: MIT */
/* What is traced (a command, a process, or everything), and when that is over. */
#ifndef PTRTAG_TRACE_SUBJECT_H
#define PTRTAG_TRACE_SUBJECT_H

#include "trace.h"

struct subject {
	pid_t command; /* while it runs */
	int status; /* the command's, as a shell gives it */
	int pidfd; /* of a process that we did not start, or -1 */
	int signals;
};

/* Before the tracer starts, so that a wrong PID fails at once. 0 is none. */
bool subject_open(struct subject *subject, pid_t pid, struct problem *problem);

/*
 * Has @tracer follow the process, or starts @command and has it follow that.
 * If the command cannot be run, status is 126 or 127, and this fails.
 */
bool subject_start(struct subject *subject, struct tracer *tracer,
		   char **command, struct problem *problem);

/* Waits until events may be there, and returns false when tracing should end. */
bool subject_wait(struct subject *subject, const struct tracer *tracer);

#endif
