/* SPDX-License-Identifier: MIT */
/* Whether this process runs under a user-mode emulator, such as qemu-user or Rosetta. */
#ifndef PTRTAG_HOST_EMULATOR_H
#define PTRTAG_HOST_EMULATOR_H

#include "lib/facts.h"

/* Sets the fact "emulated". @found already has the arch that uname gives. */
void learn_emulated(struct sourced_facts *found);

#endif
