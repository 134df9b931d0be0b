/* SPDX-License-Identifier: MIT */
/* Showing how assumptions fare, and what would work instead. */
#ifndef PTRTAG_CLI_REMEDIES_H
#define PTRTAG_CLI_REMEDIES_H

#include "verdict/remedies.h"

/* It prints no advice if they hold on all @n hosts. */
void print_remedies(FILE *out, const struct program *program,
		    const struct ptrtag_facts *hosts, size_t n);
json_t *remedies_to_json(const struct program *program,
			 const struct ptrtag_facts *hosts, size_t n);

json_t *judged_assumption_to_json(const struct assumption *assumption,
				  const struct ptrtag_needs *promises,
				  const struct ptrtag_facts *host);

#endif
