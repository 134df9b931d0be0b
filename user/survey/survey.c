// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "survey.h"

const struct feature features[NR_FEATURES] = {
	{ "high_addresses", NR_FACTS, USE_HIGH_MAPPINGS },
	{ "x32", FACT_x32, USE_X32 },
	{ "lam", FACT_lam, USE_LAM },
	/* Loads through a tag cannot be counted; opting in to the ABI can. */
	{ "tbi", FACT_tbi, USE_TAGGED_ADDR_ABI },
	{ "mte", FACT_mte, USE_MTE },
};

enum ptrtag_state feature_state(const struct feature *feature,
				const struct ptrtag_facts *facts)
{
	if (feature->fact != NR_FACTS)
		return (enum ptrtag_state)ptrtag_fact_value(facts,
							    feature->fact);
	if (!facts->user_bits_max || !facts->user_bits_default)
		return PTRTAG_UNKNOWN;
	return facts->user_bits_max > facts->user_bits_default ?
		       PTRTAG_AVAILABLE :
		       PTRTAG_ABSENT;
}

static struct allowance allowance_of(const uint16_t *safe,
				     unsigned int tag_bits)
{
	struct allowance allowance = { safe[tag_bits] ?
					       __builtin_ctz(safe[tag_bits]) :
					       0,
				       TAG_WIDTHS - 1 };

	while (allowance.max_tag_bits >= 0 && !safe[allowance.max_tag_bits])
		allowance.max_tag_bits--;
	return allowance;
}

static void judge_class(struct finding *finding,
			const struct ptrtag_facts *facts,
			struct ptrtag_needs needs)
{
	unsigned int wanted = needs.tag_bits;

	for (needs.tag_bits = 0; needs.tag_bits < TAG_WIDTHS;
	     needs.tag_bits++) {
		for_each_kind(kind) {
			struct ptrtag_abi_ only = ptrtag_this_abi_();
			struct ptrtag_scheme s;

			only.kinds = 1U << kind;
			if (!ptrtag_choose_(facts, &needs, &s, only))
				finding->safe[needs.tag_bits] |= only.kinds;
		}
	}
	finding->alone = allowance_of(finding->safe, wanted);
}

/* For the classes that no step has dropped. */
static struct allowance allowance_of_rest(const struct survey *survey)
{
	uint16_t safe[TAG_WIDTHS];

	for (size_t bits = 0; bits < TAG_WIDTHS; bits++) {
		safe[bits] = UINT16_MAX;
		for (size_t i = 0; i < survey->fleet->nr_classes; i++)
			if (!survey->findings[i].step)
				safe[bits] &= survey->findings[i].safe[bits];
	}
	return allowance_of(safe, survey->needs.tag_bits);
}

/* The kind that gives @tag_bits to most of the rest; 0 if none gives them to any. */
static enum ptrtag_kind most_widely_safe(const struct survey *survey,
					 unsigned int tag_bits)
{
	enum ptrtag_kind best = PTRTAG_NO_SCHEME;
	size_t most = 0;

	for_each_kind(kind) {
		size_t hosts = 0;

		for (size_t i = 0; i < survey->fleet->nr_classes; i++)
			if (!survey->findings[i].step &&
			    survey->findings[i].safe[tag_bits] >> kind & 1)
				hosts += survey->fleet->classes[i]->nr_hosts;
		if (hosts > most) {
			most = hosts;
			best = kind;
		}
	}
	return best;
}

static bool take_step(struct survey *survey, unsigned int tag_bits)
{
	enum ptrtag_kind kind = tag_bits < TAG_WIDTHS ?
					most_widely_safe(survey, tag_bits) :
					PTRTAG_NO_SCHEME;
	struct ptrtag_needs needs = survey->needs;
	struct step *step;

	if (!kind)
		return false;
	step = &survey->steps[survey->nr_steps++];
	needs.tag_bits = tag_bits;
	for (size_t i = 0; i < survey->fleet->nr_classes; i++) {
		const struct host_class *class = survey->fleet->classes[i];
		struct finding *finding = &survey->findings[i];

		if (finding->step || finding->safe[tag_bits] >> kind & 1)
			continue;
		ptrtag_explain(&class->facts, &needs, kind, &finding->blame);
		finding->step = survey->nr_steps;
		finding->blamed_scheme = kind;
		step->nr_hosts += class->nr_hosts;
	}
	step->rest = allowance_of_rest(survey);
	return true;
}

void draw_conclusions(struct survey *survey, const struct binary *binary)
{
	const struct fleet *fleet = survey->fleet;
	struct allowance rest;

	survey->findings = or_out_of_memory(
		calloc(fleet->nr_classes, sizeof(struct finding)));
	for (size_t i = 0; i < fleet->nr_classes; i++) {
		const struct host_class *class = fleet->classes[i];
		struct finding *finding = &survey->findings[i];

		judge_class(finding, &class->facts, survey->needs);
		if (binary) {
			finding->fit = fit_binary(binary, &class->facts);
			survey->outlooks[finding->fit.outlook] +=
				class->nr_hosts;
		}
	}

	rest = survey->all = allowance_of_rest(survey);
	while (take_step(survey, (unsigned int)(rest.max_tag_bits + 1)))
		rest = survey->steps[survey->nr_steps - 1].rest;
}
