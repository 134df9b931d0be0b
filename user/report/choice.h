/* SPDX-License-Identifier: MIT */
/* The whole answer to "which scheme?": the choice, the reasons, the way out. */
#ifndef PTRTAG_REPORT_CHOICE_H
#define PTRTAG_REPORT_CHOICE_H

#include "lib/util.h"

/* The needs with one thing changed, and the scheme that then fits. */
struct alternative {
	struct ptrtag_needs needs;
	enum ptrtag_kind kind;
};

struct choice {
	struct ptrtag_needs needs;
	struct ptrtag_scheme scheme; /* its kind is 0 if nothing fits */
	struct ptrtag_verdict verdicts[PTRTAG_LAST_KIND + 1]; /* by kind */
	int max_tag_bits; /* negative if even none is too many */
	struct alternative alternatives[9]; /* only if nothing fits */
	size_t nr_alternatives;
};

/* Returns false if the needs or the facts are out of range. */
bool make_choice(struct choice *choice, const struct ptrtag_facts *facts,
		 const struct ptrtag_needs *needs);

#endif
