/* SPDX-License-Identifier: MIT */
/* The files that a run sees in a guest. */
#ifndef PTRTAG_TRY_AGENT_GUEST_SCRATCH_H
#define PTRTAG_TRY_AGENT_GUEST_SCRATCH_H

#include "../agent.h"

/* Makes the root this machine's tree, or the given one, under a new layer in memory. */
void enter_scratch_root(const struct job *job);

#endif
