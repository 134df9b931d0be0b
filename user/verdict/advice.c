// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "advice.h"
#include "host/architectures.h"

#define MALLOC_ALIGN 8

static struct scheme_verdict judge_needs(const struct ptrtag_needs *needs,
					 const struct ptrtag_facts *hosts,
					 size_t n)
{
	return judge_schemes(
		&(struct declaration){ *needs, PTRTAG_ALL_KINDS, 0 }, hosts, n);
}

/* Asks for a step less, or promises a step more. False at the limit of advice. */
static bool relax(struct ptrtag_needs *needs, enum need_id id)
{
	const struct need *need = &need_table[id];
	size_t value = need_value(needs, id);

	if (need->role == NEED_IS_ASKED ? value <= need->limit_of_advice :
					  value >= need->limit_of_advice)
		return false;
	if (need->role == NEED_IS_ASKED)
		value--;
	else
		value = need->type == NEED_IS_POWER_OF_TWO ? 2 * MAX(value, 1) :
							     value + 1;
	set_need(needs, id, value);
	return true;
}

static void try_changing(struct advice *advice, struct ptrtag_needs needs,
			 enum need_id id, const struct ptrtag_facts *hosts,
			 size_t n)
{
	enum ptrtag_kind kind = PTRTAG_NO_SCHEME;

	while (!kind && relax(&needs, id))
		kind = judge_needs(&needs, hosts, n).kind;
	if (kind)
		advice->alternatives[advice->nr_alternatives++] =
			(struct alternative){ needs, kind };
}

/* Fewer tag bits and more promises come before giving up a kind of value. */
static bool is_a_mild_change(enum need_id id)
{
	return id == NEED_tag_bits || need_table[id].role == NEED_IS_PROMISED;
}

struct advice find_least_changes(const struct ptrtag_needs *needs,
				 const struct ptrtag_facts *hosts, size_t n)
{
	struct advice advice = { 0 };

	for_each_need(id)
		if (is_a_mild_change(id))
			try_changing(&advice, *needs, id, hosts, n);
	for_each_need(id)
		if (!is_a_mild_change(id))
			try_changing(&advice, *needs, id, hosts, n);
	return advice;
}

/* Adds @needs with the most tag bits, if that is over @to_beat. Returns how many. */
static int add_widest(struct advice *advice, struct ptrtag_needs needs,
		      int to_beat, const struct ptrtag_facts *hosts, size_t n)
{
	int most = judge_needs(&needs, hosts, n).max_tag_bits;

	if (most <= to_beat)
		return to_beat;
	needs.tag_bits = (unsigned int)most;
	advice->alternatives[advice->nr_alternatives++] =
		(struct alternative){ needs,
				      judge_needs(&needs, hosts, n).kind };
	return most;
}

struct advice find_most_that_fits(const struct ptrtag_needs *promises,
				  const struct ptrtag_facts *hosts, size_t n)
{
	struct ptrtag_needs base = *promises, needs;
	struct advice advice = { 0 };
	int plain, in_window, untagged;

	base.align = base.align ?: MALLOC_ALIGN;
	plain = add_widest(&advice, base, -1, hosts, n);
	needs = base;
	needs.addresses = PTRTAG_ADDRESSES_DEFAULT;
	in_window = add_widest(&advice, needs, plain, hosts, n);
	needs = base;
	needs.untagged_heap = true;
	untagged = add_widest(&advice, needs, plain, hosts, n);
	needs.addresses = PTRTAG_ADDRESSES_DEFAULT;
	add_widest(&advice, needs, MAX(in_window, untagged), hosts, n);

	for (needs = base; needs.doubles++ < PTRTAG_DOUBLES_ALL;)
		add_widest(&advice, needs, -1, hosts, n);
	return advice;
}

static bool relies_on_the_window(const struct ptrtag_needs *needs)
{
	return needs->addresses == PTRTAG_ADDRESSES_DEFAULT &&
	       !needs->pool_bits;
}

const char *find_caveat(const struct ptrtag_needs *needs,
			const struct advice *advice,
			const struct ptrtag_facts *host)
{
	bool relies = relies_on_the_window(needs);

	for_each_alternative(other, advice)
		relies |= relies_on_the_window(&other->needs);
	if (!relies || !spills_above_window(host))
		return NULL;
	return "On riscv64 and s390x, --addresses default also promises never to fill the default window: the kernel then maps above it unasked.";
}
