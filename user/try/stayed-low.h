/* SPDX-License-Identifier: MIT */
/* What was still in the default window when processes ended. */
#ifndef PTRTAG_TRY_STAYED_LOW_H
#define PTRTAG_TRY_STAYED_LOW_H

#include <jansson.h>

#include "program/mappings.h"

/* Adds their names to the set @names: files, "[stack]" and so on, and "[anonymous]". */
void add_stayed_low(json_t *names, const struct mappings *mappings,
		    unsigned int window_bits);

#endif
