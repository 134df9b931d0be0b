/* SPDX-License-Identifier: MIT */
/* What would work, where a program's own assumptions do not hold. */
#ifndef PTRTAG_VERDICT_REMEDIES_H
#define PTRTAG_VERDICT_REMEDIES_H

#include "advice.h"

#define MOST_STATED_ASSUMPTIONS 4

/* Each is enough on all the hosts that were asked about. */
struct remedies {
	/* The fewest further promises under which the assumptions hold. */
	bool has_promises;
	struct ptrtag_needs promises;

	/* In the place of each that fails, the nearest that holds. */
	struct assumption nearest[MOST_STATED_ASSUMPTIONS];
	size_t nr_nearest;

	/* For a layout that fails: its spare bits, and a scheme with as many, or the most. */
	unsigned int spare_bits;
	struct alternative scheme; /* its kind is 0 if there is none */
};

struct remedies find_remedies(const struct program *program,
			      const struct ptrtag_facts *hosts, size_t n);

#endif
