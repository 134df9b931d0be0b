// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "remedies.h"
#include "verdict.h"

/* What malloc() gives on the 64-bit hosts. */
#define MOST_ADVISED_ALIGN 16

static bool holds(const struct assumption *assumption,
		  const struct ptrtag_needs *promises,
		  const struct ptrtag_facts *hosts, size_t n)
{
	for (size_t i = 0; i < n; i++)
		if (judge_assumption(assumption, promises, &hosts[i]).answer)
			return false;
	return true;
}

static bool all_hold(const struct program *program,
		     const struct ptrtag_needs *promises,
		     const struct ptrtag_facts *hosts, size_t n)
{
	for_each_assumption(each, program)
		if (!holds(each, promises, hosts, n))
			return false;
	return true;
}

/* Tries the sets of promises with the fewest first. */
static bool find_promises(struct ptrtag_needs *promises,
			  const struct program *program,
			  const struct ptrtag_facts *hosts, size_t n)
{
	static const unsigned char sets[] = { 1, 2, 4, 3, 5, 6, 7 };
	size_t align = 0;

	for_each_assumption(each, program)
		if (each->kind == KEEPS_BITS)
			align = (size_t)MIN(each->value & -each->value,
					    PTRTAG_MAX_ALIGN);
	for_each(set, sets) {
		*promises = program->promises;
		if (*set & 1)
			promises->addresses = PTRTAG_ADDRESSES_DEFAULT;
		if (*set & 2)
			promises->untagged_heap = true;
		if (*set & 4)
			promises->align = MAX(promises->align, align);
		if (all_hold(program, promises, hosts, n))
			return true;
	}
	return false;
}

/* Gives up as little as one step can. False if there is no more to give. */
static bool loosen(struct assumption *assumption,
		   const struct ptrtag_needs *promises,
		   const struct ptrtag_facts *hosts, size_t n)
{
	uint64_t before = assumption->value;

	if (assumption->kind == MIN_ADDRESS_BITS)
		return --assumption->value;
	if (assumption->kind == MAX_PAGE_SIZE)
		return (assumption->value *= 2) <= LARGEST_ASSUMED_PAGE;
	if (assumption->kind == RESERVES)
		return (assumption->value =
				before > 1 ?
					BIT(ptrtag_width_(before - 1) - 1) :
					0);
	if (assumption->sign_extended) {
		assumption->sign_extended = false;
		return true;
	}
	for (size_t i = 0; i < n; i++)
		assumption->value |=
			judge_assumption(assumption, promises, &hosts[i]).lost;
	return assumption->value != before && assumption->value != UINT64_MAX;
}

static bool find_nearest(struct assumption *assumption,
			 const struct ptrtag_needs *promises,
			 const struct ptrtag_facts *hosts, size_t n)
{
	while (loosen(assumption, promises, hosts, n))
		if (holds(assumption, promises, hosts, n))
			return true;
	return false;
}

static struct alternative find_scheme(struct ptrtag_needs needs,
				      const struct ptrtag_facts *hosts,
				      size_t n)
{
	struct declaration asked = { needs, PTRTAG_ALL_KINDS, 0 };
	struct scheme_verdict verdict = judge_schemes(&asked, hosts, n);

	while (!verdict.kind && asked.needs.align < MOST_ADVISED_ALIGN) {
		asked.needs.align = 2 * MAX(asked.needs.align, 4);
		verdict = judge_schemes(&asked, hosts, n);
	}
	if (!verdict.kind && verdict.max_tag_bits > 0) {
		asked.needs.tag_bits = (unsigned int)verdict.max_tag_bits;
		verdict = judge_schemes(&asked, hosts, n);
	}
	return (struct alternative){ asked.needs, verdict.kind };
}

struct remedies find_remedies(const struct program *program,
			      const struct ptrtag_facts *hosts, size_t n)
{
	struct ptrtag_needs needs = program->promises;
	struct remedies remedies = { 0 };

	if (all_hold(program, &needs, hosts, n))
		return remedies;
	remedies.has_promises =
		find_promises(&remedies.promises, program, hosts, n);
	for_each_assumption(each, program) {
		struct assumption nearest = *each;

		if (holds(each, &needs, hosts, n))
			continue;
		if (find_nearest(&nearest, &needs, hosts, n))
			remedies.nearest[remedies.nr_nearest++] = nearest;
		if (each->kind != KEEPS_BITS)
			continue;
		remedies.spare_bits =
			(unsigned int)__builtin_popcountll(~each->value);
		needs.tag_bits = remedies.spare_bits;
		remedies.scheme = find_scheme(needs, hosts, n);
	}
	return remedies;
}
