// SPDX-License-Identifier: MIT
#include "schemes.h"

struct safe_kinds find_safe_kinds(const struct declaration *declaration,
				  const struct ptrtag_facts *hosts, size_t n)
{
	struct ptrtag_needs needs = declaration->needs;
	struct safe_kinds safe = { { 0 } };
	struct ptrtag_scheme s;

	for_each_kind(kind) {
		uint32_t bit = PTRTAG_KIND_BIT(kind) & kinds_of(declaration);

		for (needs.tag_bits = 0; bit && needs.tag_bits < TAG_WIDTHS;
		     needs.tag_bits++) {
			size_t i = 0;

			while (i < n &&
			       !ptrtag_choose_among(&hosts[i], &needs, bit, &s))
				i++;
			safe.by_width[needs.tag_bits] |= i == n ? bit : 0;
		}
	}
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
