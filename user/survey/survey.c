// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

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

/* Fills @safe, by tag width, with the kinds that are safe on all @hosts. */
static struct allowance judge_hosts(uint16_t *safe,
				    const struct ptrtag_facts *hosts, size_t n,
				    const struct demand *demand)
{
	struct ptrtag_needs needs = demand->needs;

	for (needs.tag_bits = 0; needs.tag_bits < TAG_WIDTHS; needs.tag_bits++)
		safe[needs.tag_bits] = (uint16_t)kinds_safe_on(hosts, n, &needs,
							       demand->kinds);
	return allowance_of(safe, demand->needs.tag_bits);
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
	return allowance_of(safe, survey->demands->needs.tag_bits);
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

static bool take_step(struct survey *survey, const struct ptrtag_facts *classes,
		      unsigned int tag_bits)
{
	enum ptrtag_kind kind = tag_bits < TAG_WIDTHS ?
					most_widely_safe(survey, tag_bits) :
					PTRTAG_NO_SCHEME;
	struct ptrtag_needs needs = survey->demands->needs;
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
		ptrtag_explain(&classes[i], &needs, kind, &finding->blame);
		finding->step = survey->nr_steps;
		finding->blamed_scheme = kind;
		step->nr_hosts += class->nr_hosts;
	}
	step->rest = allowance_of_rest(survey);
	return true;
}

/* Tag bits to spare; negative if it is not met. */
static int slack_of(const struct demand *demand)
{
	return demand->all.max_tag_bits - (int)demand->needs.tag_bits;
}

static void judge_demands(struct survey *survey,
			  const struct ptrtag_facts *classes)
{
	struct demand *hardest = survey->demands;
	uint16_t safe[TAG_WIDTHS];

	for (size_t i = 0; i < survey->nr_demands; i++) {
		struct demand demand = survey->demands[i];

		demand.all = judge_hosts(safe, classes,
					 survey->fleet->nr_classes, &demand);
		survey->demands[i] = demand;
		if (slack_of(&demand) < slack_of(hardest)) {
			survey->demands[i] = *hardest;
			*hardest = demand;
		}
	}
}

/* RFC 3339, as a probe writes it or as another tool rewrites it. */
static bool parse_time(const char *text, time_t *time)
{
	struct tm parts = { 0 };
	long offset;

	text = strptime(text, "%Y-%m-%dT%H:%M:%S", &parts) ?:
		       strptime(text, "%Y-%m-%d %H:%M:%S", &parts);
	if (text && *text == '.')
		text += 1 + strspn(text + 1, "0123456789");
	text = text ? strptime(text, "%z", &parts) : NULL;
	offset = parts.tm_gmtoff;
	*time = timegm(&parts) - offset;
	return text && !*text;
}

static struct ages ages_of(const struct fleet *fleet)
{
	struct ages ages = { 0 };
	time_t time;

	for (size_t i = 0; i < fleet->nr_hosts; i++) {
		if (!parse_time(fleet->hosts[i].time, &time)) {
			ages.nr_undated++;
			continue;
		}
		if (!ages.oldest || time < ages.oldest_time) {
			ages.oldest = &fleet->hosts[i];
			ages.oldest_time = time;
		}
		if (!ages.newest || time > ages.newest_time) {
			ages.newest = &fleet->hosts[i];
			ages.newest_time = time;
		}
	}
	return ages;
}

static enum conclusion conclude(const struct survey *survey)
{
	if (survey->fleet->nr_failures)
		return INCOMPLETE;
	if (survey->outlooks[CANNOT_TELL])
		return UNDECIDED;
	if (survey->outlooks[WILL_NOT_RUN] ||
	    (survey->needs_one_scheme && !survey->demands->all.scheme))
		return UNSAFE;
	return survey->binary || !survey->nr_offers ? SAFE : NOTHING_ASKED;
}

void draw_conclusions(struct survey *survey)
{
	const struct binary *binary = survey->binary;
	const struct demand *hardest = survey->demands;
	const struct fleet *fleet = survey->fleet;
	struct ptrtag_facts *classes =
		or_out_of_memory(calloc(fleet->nr_classes, sizeof(*classes)));
	struct allowance rest;

	for (size_t i = 0; i < fleet->nr_classes; i++)
		classes[i] = binary ? process_facts(binary,
						    &fleet->classes[i]->facts) :
				      fleet->classes[i]->facts;
	judge_demands(survey, classes);
	if (survey->nr_demands == 1 && !needs_ask_something(&hardest->needs))
		survey->nr_offers = find_offers(classes, fleet->nr_classes,
						&hardest->needs,
						survey->offers);

	survey->findings = or_out_of_memory(
		calloc(fleet->nr_classes, sizeof(struct finding)));
	for (size_t i = 0; i < fleet->nr_classes; i++) {
		const struct host_class *class = fleet->classes[i];
		struct finding *finding = &survey->findings[i];

		finding->alone =
			judge_hosts(finding->safe, &classes[i], 1, hardest);
		if (binary) {
			finding->fit = fit_binary(binary, &class->facts);
			survey->outlooks[finding->fit.outlook] +=
				class->nr_hosts;
		}
	}

	rest = hardest->all;
	while (take_step(survey, classes,
			 (unsigned int)(rest.max_tag_bits + 1)))
		rest = survey->steps[survey->nr_steps - 1].rest;
	survey->ages = ages_of(fleet);
	survey->conclusion = conclude(survey);
	free(classes);
}
