// SPDX-License-Identifier: MIT
#include <string.h>

#include "choice.h"

/* Nobody aligns every object more widely to gain a tag bit. */
#define MOST_ALIGN_TO_SUGGEST 4096
#define LEAST_POOL_BITS 16

static bool suggest(struct choice *choice, const struct ptrtag_facts *facts,
		    const struct ptrtag_needs *needs)
{
	struct ptrtag_scheme s;

	if (ptrtag_choose(facts, needs, &s))
		return false;
	choice->alternatives[choice->nr_alternatives++] =
		(struct alternative){ *needs, s.kind };
	return true;
}

/* The unchanged needs do not fit, so a change that is none suggests nothing. */
#define SUGGEST(member, value)                          \
	(trial = choice->needs, trial.member = (value), \
	 suggest(choice, facts, &trial))

static void find_alternatives(struct choice *choice,
			      const struct ptrtag_facts *facts)
{
	struct ptrtag_needs trial;

	if (choice->max_tag_bits >= 0)
		SUGGEST(tag_bits, (unsigned int)choice->max_tag_bits);
	for (size_t align = 2; align <= MOST_ALIGN_TO_SUGGEST; align *= 2)
		if (align > choice->needs.align && SUGGEST(align, align))
			break;
	SUGGEST(addresses, PTRTAG_ADDRESSES_DEFAULT);
	SUGGEST(untagged_heap, true);
	for (unsigned int bits = choice->needs.int_bits; bits--;)
		if (SUGGEST(int_bits, bits))
			break;
	for (unsigned int doubles = choice->needs.doubles; doubles--;)
		if (SUGGEST(doubles, doubles))
			break;
	for (unsigned int bits = choice->needs.pool_bits;
	     bits > LEAST_POOL_BITS; bits--)
		if (SUGGEST(pool_bits, bits - 1))
			break;
	SUGGEST(hardware_untag, false);
	SUGGEST(scanner_safe, false);
}

bool make_choice(struct choice *choice, const struct ptrtag_facts *facts,
		 const struct ptrtag_needs *needs)
{
	int err;

	memset(choice, 0, sizeof(*choice));
	choice->needs = *needs;
	err = ptrtag_choose(facts, needs, &choice->scheme);
	if (err && err != -ERANGE)
		return false;

	for_each_kind(kind)
		ptrtag_explain(facts, needs, kind, &choice->verdicts[kind]);
	choice->max_tag_bits = ptrtag_max_tag_bits(facts, needs);
	if (err)
		find_alternatives(choice, facts);
	return true;
}
