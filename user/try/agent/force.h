/* SPDX-License-Identifier: MIT */
/*
 * Giving a program high addresses. Where it leaves a mapping's place to the
 * kernel, the call is stopped and gets a high hint. Its own hints are left alone.
 */
#ifndef PTRTAG_TRY_AGENT_FORCE_H
#define PTRTAG_TRY_AGENT_FORCE_H

#include "agent.h"
#include "registers.h"

/* A call that was changed, and has not returned yet. */
struct changed_call {
	struct registers before;
	bool maps; /* so its result is an address */
	bool is_made_again; /* from those registers, as this one is skipped */
};

/* In the program, before exec: makes those calls stop. False with errno. */
bool stop_at_mappings(const struct settings *settings);

/* At such a stop. Returns whether finish_call() must see its end. */
bool change_call(pid_t thread, struct changed_call *call,
		 const struct settings *settings, struct ending *counts);
void finish_call(pid_t thread, struct changed_call *call,
		 const struct settings *settings, struct ending *counts);

#endif
