/* SPDX-License-Identifier: MIT */
/* What would fit, for needs that no scheme meets, or that ask nothing. */
#ifndef PTRTAG_VERDICT_ADVICE_H
#define PTRTAG_VERDICT_ADVICE_H

#include "schemes.h"

/* Other needs, and the scheme that then fits. */
struct alternative {
	struct ptrtag_needs needs;
	enum ptrtag_kind kind;
};

#define PROMISE_COMBINATIONS 4

struct advice {
	/* One for each need, or one for each combination of promises and of doubles. */
	struct alternative alternatives[NR_NEEDS + PROMISE_COMBINATIONS];
	size_t nr_alternatives;
};

#define for_each_alternative(each, advice)                              \
	for (const struct alternative *each = (advice)->alternatives;   \
	     each < (advice)->alternatives + (advice)->nr_alternatives; \
	     each++)

/* For needs that do not fit: each with one need changed as little as will do. */
struct advice find_least_changes(const struct ptrtag_needs *needs,
				 const struct ptrtag_facts *hosts, size_t n);

/* For needs that ask nothing: the most that fits, with and without more promises. */
struct advice find_most_that_fits(const struct ptrtag_needs *promises,
				  const struct ptrtag_facts *hosts, size_t n);

/* What else @needs or @advice would promise on that host, as a sentence; or NULL. */
const char *find_caveat(const struct ptrtag_needs *needs,
			const struct advice *advice,
			const struct ptrtag_facts *host);

#endif
