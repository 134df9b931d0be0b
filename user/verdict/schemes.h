/* SPDX-License-Identifier: MIT */
/* Which schemes can meet one declaration, on one host or on several. */
#ifndef PTRTAG_VERDICT_SCHEMES_H
#define PTRTAG_VERDICT_SCHEMES_H

#include "program/program.h"

#define TAG_WIDTHS 65 /* 0 to 64 bits */

/* By the width of the tag, the kinds that are safe beside the other needs. */
struct safe_kinds {
	uint32_t by_width[TAG_WIDTHS];
};

struct scheme_verdict {
	enum ptrtag_kind kind; /* the preferred one that is safe, or 0 */
	int max_tag_bits; /* negative if even none is too many */
};

/* @hosts are as process_facts() gives them. A kind must be safe on all @n. */
uint32_t kinds_safe_for(const struct declaration *declaration,
			unsigned int tag_bits, const struct ptrtag_facts *hosts,
			size_t n);

/* The same for every width. */
struct safe_kinds find_safe_kinds(const struct declaration *declaration,
				  const struct ptrtag_facts *hosts, size_t n);

struct scheme_verdict pick_scheme(const struct safe_kinds *safe,
				  unsigned int tag_bits);

/* Those two in turn. */
struct scheme_verdict judge_schemes(const struct declaration *declaration,
				    const struct ptrtag_facts *hosts, size_t n);

#endif
