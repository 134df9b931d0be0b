/* SPDX-License-Identifier: MIT */
/* What is kept of a thread's signals, and what is sent of a process as it ends. */
#ifndef PTRTAG_TRY_AGENT_SNAPSHOT_H
#define PTRTAG_TRY_AGENT_SNAPSHOT_H

#include "agent.h"

/* Whether a program gets that signal for a bug of its own. */
bool is_a_crash(int signal);

/* For a thread that is stopped with such a signal. */
void note_fault(pid_t thread, struct fault *fault);

/* These two are for a thread that is stopped at its exit, and still has its memory. */
void send_fault(int events, pid_t thread, const struct fault *fault);
void send_mappings(int events, pid_t thread);

bool has_tagging_on(pid_t thread);

#endif
