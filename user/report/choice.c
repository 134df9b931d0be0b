// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "choice.h"

/* Nobody aligns every object more widely to gain a tag bit. */
#define MOST_ALIGN_TO_SUGGEST 4096
#define LEAST_POOL_BITS 16
#define MALLOC_ALIGN 8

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
	else if (!needs_ask_something(needs))
		choice->nr_alternatives =
			find_offers(facts, 1, needs, choice->alternatives);
	return true;
}

bool needs_ask_something(const struct ptrtag_needs *needs)
{
	return needs->tag_bits || needs->int_bits || needs->doubles ||
	       needs->hardware_untag || needs->scanner_safe || needs->pool_bits;
}

uint32_t kinds_safe_on(const struct ptrtag_facts *hosts, size_t n,
		       const struct ptrtag_needs *needs, uint32_t kinds)
{
	kinds &= PTRTAG_KNOWN_KINDS_;
	for (size_t i = 0; i < n && kinds; i++) {
		for_each_kind(kind) {
			struct ptrtag_abi_ only = ptrtag_this_abi_();
			struct ptrtag_scheme s;

			only.kinds = kinds & 1U << kind;
			if (only.kinds &&
			    ptrtag_choose_(&hosts[i], needs, &s, only))
				kinds &= ~only.kinds;
		}
	}
	return kinds;
}

/* With the most tag bits. Its kind is 0 if nothing fits. */
static struct alternative best_offer(const struct ptrtag_facts *hosts, size_t n,
				     struct ptrtag_needs needs)
{
	uint32_t kinds;

	needs.tag_bits = 64;
	while (!(kinds = kinds_safe_on(hosts, n, &needs, UINT32_MAX)) &&
	       needs.tag_bits)
		needs.tag_bits--;
	return (struct alternative){ needs, kinds ? __builtin_ctz(kinds) : 0 };
}

size_t find_offers(const struct ptrtag_facts *hosts, size_t n,
		   const struct ptrtag_needs *promises,
		   struct alternative offers[MOST_OFFERS])
{
	struct ptrtag_needs base = *promises, needs;
	size_t found = 0;

	base.align = base.align ?: MALLOC_ALIGN;
	/* Each promise alone, then both, where that gains on what came before. */
	for (unsigned int more = 0, most = 0; more < 4; more++) {
		needs = base;
		needs.addresses |= more & 1;
		needs.untagged_heap |= more >> 1;
		offers[found] = best_offer(hosts, n, needs);
		if (more && offers[found].needs.tag_bits <=
				    (more == 3 ? most : offers->needs.tag_bits))
			continue;
		most = MAX(most, offers[found].needs.tag_bits);
		found++;
	}
	for (needs = base; needs.doubles++ < PTRTAG_DOUBLES_ALL;) {
		offers[found] = best_offer(hosts, n, needs);
		found += !!offers[found].kind;
	}
	return found;
}

const char *window_caveat(const struct ptrtag_facts *host,
			  const struct ptrtag_needs *needs)
{
	if (needs->addresses != PTRTAG_ADDRESSES_DEFAULT || needs->pool_bits ||
	    strcmp(host->arch, "riscv64") != 0 ||
	    host->user_bits_max == host->user_bits_default)
		return NULL;
	return "On riscv64, --addresses default also promises never to fill the default window: the kernel then maps above it unasked.";
}
