// SPDX-License-Identifier: MIT
#include "schemes.h"

uint32_t kinds_safe_for(const struct declaration *declaration,
			unsigned int tag_bits, const struct ptrtag_facts *hosts,
			size_t n)
{
	struct ptrtag_needs needs = declaration->needs;
	uint32_t kinds = kinds_of(declaration) & PTRTAG_ALL_KINDS;
	struct ptrtag_scheme s;

	needs.tag_bits = tag_bits;
	/* Each choice gives the next safe kind, so one call rules out all the rest. */
	for (size_t i = 0; i < n && kinds; i++) {
		uint32_t left = kinds;

		for (kinds = 0;
		     left && !ptrtag_choose_among(&hosts[i], &needs, left, &s);
		     left &= ~kinds)
			kinds |= PTRTAG_KIND_BIT(s.kind);
	}
	return kinds;
}

struct safe_kinds find_safe_kinds(const struct declaration *declaration,
				  const struct ptrtag_facts *hosts, size_t n)
{
	struct safe_kinds safe;

	for (unsigned int tag_bits = 0; tag_bits < TAG_WIDTHS; tag_bits++)
		safe.by_width[tag_bits] =
			kinds_safe_for(declaration, tag_bits, hosts, n);
	return safe;
}

struct scheme_verdict pick_scheme(const struct safe_kinds *safe,
				  unsigned int tag_bits)
{
	struct scheme_verdict verdict = { .max_tag_bits = TAG_WIDTHS - 1 };

	for_each_kind(kind)
		if (!verdict.kind &&
		    safe->by_width[tag_bits] & PTRTAG_KIND_BIT(kind))
			verdict.kind = kind;
	while (verdict.max_tag_bits >= 0 &&
	       !safe->by_width[verdict.max_tag_bits])
		verdict.max_tag_bits--;
	return verdict;
}

struct scheme_verdict judge_schemes(const struct declaration *declaration,
				    const struct ptrtag_facts *hosts, size_t n)
{
	struct safe_kinds safe = find_safe_kinds(declaration, hosts, n);

	return pick_scheme(&safe, declaration->needs.tag_bits);
}
