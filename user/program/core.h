/* SPDX-License-Identifier: MIT */
/* Core dumps. */
#ifndef PTRTAG_PROGRAM_CORE_H
#define PTRTAG_PROGRAM_CORE_H

#include "abi.h"
#include "mappings.h"

/* What the process was, and what it had mapped. */
bool read_core(int fd, struct abi *abi, struct mappings *mappings,
	       struct error *error);

#endif
