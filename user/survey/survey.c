// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "blockers.h"
#include "common/print.h"
#include "obstacles.h"

/* A report from before 2020 is from a host whose clock was never set. */
#define EARLIEST_TIME 1577836800

/* For the classes that no step has dropped. */
static struct scheme_verdict judge_the_rest(const struct survey *survey)
{
	struct safe_kinds safe;

	for (size_t bits = 0; bits < TAG_WIDTHS; bits++) {
		safe.by_width[bits] = PTRTAG_ALL_KINDS;
		for (size_t i = 0; i < survey->fleet->nr_classes; i++)
			if (!survey->classes[i].step)
				safe.by_width[bits] &=
					survey->classes[i].safe.by_width[bits];
	}
	return pick_scheme(&safe, survey->asked.declarations->needs.tag_bits);
}

/* The kind that gives @tag_bits to most of the rest; 0 if none gives them to any. */
static enum ptrtag_kind kind_for_the_rest(const struct survey *survey,
					  unsigned int tag_bits)
{
	uint32_t *kinds = or_out_of_memory(
		calloc(survey->fleet->nr_classes, sizeof(*kinds)));
	enum ptrtag_kind kind;

	for (size_t i = 0; i < survey->fleet->nr_classes; i++)
		if (!survey->classes[i].step)
			kinds[i] = survey->classes[i].safe.by_width[tag_bits];
	kind = most_widely_safe(survey->fleet, kinds);
	free(kinds);
	return kind;
}

static bool take_step(struct survey *survey, const struct ptrtag_facts *facts,
		      unsigned int tag_bits)
{
	enum ptrtag_kind kind = tag_bits < TAG_WIDTHS ?
					kind_for_the_rest(survey, tag_bits) :
					PTRTAG_NO_SCHEME;
	struct ptrtag_needs needs = survey->asked.declarations->needs;
	struct step *step;

	if (!kind)
		return false;
	step = &survey->steps[survey->nr_steps++];
	needs.tag_bits = tag_bits;
	for (size_t i = 0; i < survey->fleet->nr_classes; i++) {
		struct class_verdict *class = &survey->classes[i];
		struct ptrtag_verdict why;

		if (class->step ||
		    class->safe.by_width[tag_bits] & PTRTAG_KIND_BIT(kind))
			continue;
		ptrtag_explain(&facts[i], &needs, kind, &why);
		class->obstacle = why.obstacle;
		class->blame = copy_or_die(why.reason);
		class->blame_in_words =
			describe_unsafe_scheme(&facts[i], &needs, kind);
		class->step = survey->nr_steps;
		class->blamed_scheme = kind;
		step->nr_hosts += survey->fleet->classes[i]->nr_hosts;
	}
	step->rest = judge_the_rest(survey);
	return true;
}

/* Negative if that declaration is not met. */
static int spare_tag_bits(const struct survey *survey, size_t i)
{
	return survey->schemes[i].max_tag_bits -
	       (int)survey->asked.declarations[i].needs.tag_bits;
}

static void judge_declarations(struct survey *survey,
			       const struct ptrtag_facts *facts)
{
	struct declaration *declarations = survey->asked.declarations;

	for (size_t i = 0; i < survey->asked.nr_declarations; i++) {
		const struct declaration declaration = declarations[i];
		const struct scheme_verdict verdict = judge_schemes(
			&declaration, facts, survey->fleet->nr_classes);

		survey->schemes[i] = verdict;
		if (spare_tag_bits(survey, i) >= spare_tag_bits(survey, 0))
			continue;
		declarations[i] = declarations[0];
		survey->schemes[i] = survey->schemes[0];
		declarations[0] = declaration;
		survey->schemes[0] = verdict;
	}
}

static void judge_class(struct survey *survey, const struct host_class *class,
			const struct ptrtag_facts *facts)
{
	const struct verdict verdict =
		judge(survey->stated, facts, ANY_MACHINE);
	const struct declaration *hardest = survey->asked.declarations;
	struct class_verdict *to = &survey->classes[class->index];

	survey->answers[to->answer] += class->nr_hosts;
	survey->assumed[verdict.answer] += class->nr_hosts;
	to->assumed = verdict.answer;
	if (verdict.answer) {
		to->step = survey->nr_steps = 1;
		to->obstacle = verdict.obstacle;
		to->blame = copy_or_die(verdict.reason);
		survey->steps->is_for_assumptions = true;
		survey->steps->nr_hosts += class->nr_hosts;
	}
	to->safe = find_safe_kinds(hardest, facts, 1);
	to->alone = pick_scheme(&to->safe, hardest->needs.tag_bits);
}

static struct ages ages_of(const struct fleet *fleet)
{
	struct ages ages = { 0 };
	time_t time;

	for (size_t i = 0; i < fleet->nr_hosts; i++) {
		if (fleet->hosts[i].origin.file == named_hosts_origin)
			continue;
		if (!parse_time(fleet->hosts[i].time, &time) ||
		    time < EARLIEST_TIME) {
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

static enum fleet_verdict conclude(const struct survey *survey)
{
	if (survey->fleet->nr_failures)
		return FLEET_INCOMPLETE;
	if (survey->answers[CANNOT_TELL] || survey->assumed[CANNOT_TELL] ||
	    survey->nr_unreadable_binaries)
		return FLEET_CANNOT_TELL;
	if (survey->blockers.nr_hosts)
		return FLEET_UNSAFE;
	return has_question(survey) ? FLEET_SAFE : FLEET_NOTHING_ASKED;
}

void open_survey(struct survey *survey)
{
	survey->classes = or_out_of_memory(
		calloc(survey->fleet->nr_classes, sizeof(*survey->classes)));
	survey->missing_libraries = json_object();
}

void close_survey(struct survey *survey)
{
	for (size_t i = 0; i < survey->fleet->nr_classes; i++) {
		free(survey->classes[i].reason);
		free(survey->classes[i].blame);
		free(survey->classes[i].blame_in_words);
	}
	tally_free(&survey->blockers);
	free(survey->classes);
	json_decref(survey->missing_libraries);
}

void judge_fleet(struct survey *survey, const struct given_needs *given)
{
	const struct fleet *fleet = survey->fleet;
	size_t n = fleet->nr_classes;
	struct ptrtag_facts *facts =
		or_out_of_memory(calloc(n, sizeof(*facts)));
	struct scheme_verdict rest;

	survey->asked = survey->binaries;
	apply_given_needs(&survey->asked, given);
	for (size_t i = 0; i < n; i++)
		facts[i] = process_facts(&survey->binaries,
					 &fleet->classes[i]->facts);
	judge_declarations(survey, facts);
	if (asks_nothing(survey) && !only_assumes(survey))
		survey->advice = find_most_that_fits(
			&survey->asked.declarations->needs, facts, n);

	for (size_t i = 0; i < n; i++)
		judge_class(survey, fleet->classes[i], &facts[i]);
	rest = survey->steps->rest = judge_the_rest(survey);
	while (!only_assumes(survey) &&
	       take_step(survey, facts, (unsigned int)(rest.max_tag_bits + 1)))
		rest = survey->steps[survey->nr_steps - 1].rest;

	survey->needs_one_scheme = !asks_nothing(survey) &&
				   (given->mask || !survey->binary_path);
	find_blockers(survey, facts);
	survey->ages = ages_of(fleet);
	survey->verdict = conclude(survey);
	free(facts);
}
