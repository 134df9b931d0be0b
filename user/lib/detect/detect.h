/* SPDX-License-Identifier: MIT */
/* Finding out about the calling process. */
#ifndef PTRTAG_LIB_DETECT_DETECT_H
#define PTRTAG_LIB_DETECT_DETECT_H

#include "../facts.h"

/* Every fact that the process can learn without the module. */
void ptrtag_experiment(struct sourced_facts *found);

/* Only the facts that choosing for @needs reads, with the module's help. */
void ptrtag_detect_for(const struct ptrtag_needs *needs,
		       struct ptrtag_facts *facts);

/* Takes from @module each fact that @found lacks. */
void ptrtag_fill_gaps(struct sourced_facts *found, struct ptrtag_facts module);

#endif
