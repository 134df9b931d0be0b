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
	struct alternative alternatives[9]; /* if nothing fits, or is asked */
	size_t nr_alternatives;
};

/* Whether anything is asked of a host: the other members are promises. */
bool needs_ask_something(const struct ptrtag_needs *needs);

/* Bit k is set if kind k is among @kinds, and is safe on each of the @n hosts. */
uint32_t kinds_safe_on(const struct ptrtag_facts *hosts, size_t n,
		       const struct ptrtag_needs *needs, uint32_t kinds);

#define MOST_OFFERS 7

/* For those who ask nothing: the most that fits all @hosts, with and without promises. */
size_t find_offers(const struct ptrtag_facts *hosts, size_t n,
		   const struct ptrtag_needs *promises,
		   struct alternative offers[MOST_OFFERS]);

/* What else @needs must promise on that host, as a sentence; or NULL. */
const char *window_caveat(const struct ptrtag_facts *host,
			  const struct ptrtag_needs *needs);

/* Returns false if the needs or the facts are out of range. */
bool make_choice(struct choice *choice, const struct ptrtag_facts *facts,
		 const struct ptrtag_needs *needs);

#endif
