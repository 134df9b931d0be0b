/* SPDX-License-Identifier: MIT */
/* Whether the kernel runs x32 and ia32 programs. */
#ifndef PTRTAG_HOST_FOREIGN_ABI_H
#define PTRTAG_HOST_FOREIGN_ABI_H

#include "lib/facts.h"

/* Tries each in a child, because a seccomp filter may kill for the attempt. */
void try_foreign_abis(struct sourced_facts *found);

#endif
