/* SPDX-License-Identifier: MIT */
/* What follows from a host's architecture alone. */
#ifndef PTRTAG_HOST_ARCHITECTURES_H
#define PTRTAG_HOST_ARCHITECTURES_H

#include "lib/facts.h"

/* Normalizes arch, and fills in each fact that it settles and @is_given leaves out. */
void imply_from_arch(struct ptrtag_facts *facts,
		     const bool is_given[NR_HOST_FACTS]);

/* Turns another name for the architecture, such as amd64, into the kernel's. */
void normalize_arch(struct ptrtag_facts *facts);

/* The names that people use for @arch, ending with NULL; none if it is not known. */
const char *const *names_of_arch(const char *arch);

/* Whether the kernel maps above a full default window without being asked. */
bool spills_above_window(const struct ptrtag_facts *facts);

#endif
