// SPDX-License-Identifier: MIT
/* Whether a scheme is safe for each set of needs that the program declares. */
#include <sys/param.h>

#include "checks.h"

struct ptrtag_facts at_best(struct ptrtag_facts facts,
			    const struct ptrtag_needs *needs)
{
	/*
	 * An unknown width is best narrow for tagging addresses, but wide for
	 * holding a pool.
	 */
	unsigned int width = needs->pool_bits ? facts.user_bits_max ?: 64 : 32;

	facts.user_bits_default = facts.user_bits_default ?: width;
	facts.user_bits_max = facts.user_bits_max ?: facts.user_bits_default;
	if (facts.heap_tag_mask == PTRTAG_MASK_UNKNOWN)
		facts.heap_tag_mask = 0;
	if (facts.tbi == PTRTAG_UNKNOWN || facts.lam == PTRTAG_UNKNOWN ||
	    facts.lam >= PTRTAG_AVAILABLE ||
	    facts.pointer_masking == PTRTAG_UNKNOWN ||
	    facts.pointer_masking >= PTRTAG_AVAILABLE)
		facts.ignored_mask = BITS(63, 57);
	return facts;
}

enum ptrtag_kind nearest_miss(const struct declaration *declared,
			      const struct ptrtag_facts *facts)
{
	const struct ptrtag_needs *needs = &declared->needs;
	enum ptrtag_kind nearest = needs->hardware_untag ? PTRTAG_HW_TAG :
				   needs->doubles	 ? PTRTAG_NAN_BOX :
							   PTRTAG_LOW_BITS;
	int fewest = INT_MAX;

	for_each_kind(kind) {
		struct ptrtag_verdict why;

		if (!(kinds_of(declared) & PTRTAG_KIND_BIT(kind)) ||
		    ptrtag_misfit_(kind, needs, facts->word_bits))
			continue;
		ptrtag_explain(facts, needs, kind, &why);
		if (__builtin_popcountll(why.lost) < fewest) {
			fewest = __builtin_popcountll(why.lost);
			nearest = kind;
		}
	}
	return declared->fixed ?: nearest;
}

/*
 * Whether a file might run after all, if the unknown facts turn out well. Needs
 * from options get no such benefit of the doubt: they ask what is safe.
 */
static bool may_yet_run(const struct program *program,
			const struct declaration *declared,
			const struct ptrtag_facts *facts)
{
	const struct ptrtag_facts best = at_best(*facts, &declared->needs);

	return program->is_file && (judge_schemes(declared, &best, 1).kind ||
				    kinds_of(declared) & ~PTRTAG_ALL_KINDS);
}

void check_declarations(struct verdict *verdict, const struct program *program,
			const struct ptrtag_facts *host)
{
	const struct ptrtag_facts facts = process_facts(program, host);

	verdict->tagging = program->declares_newer ? CANNOT_TELL : RUNS;
	for (size_t i = 0; i < program->nr_declarations; i++) {
		const struct declaration *declared = &program->declarations[i];
		struct ptrtag_verdict why;
		enum ptrtag_kind kind;
		enum answer answer;

		verdict->schemes[i] = judge_schemes(declared, &facts, 1);
		if (verdict->schemes[i].kind)
			continue;
		answer = may_yet_run(program, declared, &facts) ? CANNOT_TELL :
								  WILL_NOT_RUN;
		kind = nearest_miss(declared, &facts);
		ptrtag_explain(&facts, &declared->needs, kind, &why);
		downgrade(verdict, answer, "%s%s %s",
			  declared->fixed ? "its scheme " :
					    "no scheme is safe for its needs: ",
			  ptrtag_kind_name(kind), why.reason);
		verdict->tagging = MAX(verdict->tagging, answer);
	}
	if (program->declares_newer)
		downgrade(verdict, CANNOT_TELL,
			  "its ptrtag note is newer than this ptrtag");
}
