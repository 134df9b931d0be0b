// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "blockers.h"
#include "common/print.h"
#include "obstacles.h"

enum ptrtag_kind most_widely_safe(const struct fleet *fleet,
				  const uint32_t *kinds)
{
	enum ptrtag_kind best = PTRTAG_NO_SCHEME;
	size_t most = 0;

	for_each_kind(kind) {
		size_t hosts = 0;

		for (size_t i = 0; i < fleet->nr_classes; i++)
			if (kinds[i] & PTRTAG_KIND_BIT(kind))
				hosts += fleet->classes[i]->nr_hosts;
		if (hosts > most) {
			most = hosts;
			best = kind;
		}
	}
	return best;
}

/* Takes over @reason, which may be NULL. */
static void add_reason(char **reasons, char *reason)
{
	char *before = *reasons;

	if (!reason)
		return;
	*reasons = format_or_die("%s%s%s", before ?: "", before ? "; " : "",
				 reason);
	free(before);
	free(reason);
}

static char *describe_binaries(const struct class_verdict *class)
{
	static const char *const leads[] = {
		[CANNOT_TELL] = "the program may not run",
		[AT_RISK] = "the program is at risk",
		[WILL_NOT_RUN] = "the program will not run"
	};

	return class->answer == RUNS ?
		       NULL :
		       format_or_die("%s: %s", leads[class->answer],
				     class->reason);
}

/* Why a class cannot take the scheme that suits @most hosts, which is 0 if none suits any. */
static char *describe_misfit(const struct declaration *declared,
			     const struct ptrtag_facts *facts,
			     struct scheme_verdict alone, enum ptrtag_kind most)
{
	char *obstacle = describe_unsafe_scheme(
		     facts, &declared->needs,
		     most ?: nearest_miss(declared, facts)),
	     *text;

	if (alone.kind)
		text = format_or_die(
			"%s, which rules out %s; %s would fit there, but not on all the others",
			obstacle, ptrtag_kind_name(most),
			ptrtag_kind_name(alone.kind));
	else if (alone.max_tag_bits > 0)
		text = format_or_die("%s, which leaves %zu %s", obstacle,
				     COUNTED((size_t)alone.max_tag_bits,
					     "tag bit"));
	else
		text = format_or_die("%s, so no scheme fits", obstacle);
	free(obstacle);
	return text;
}

/* Keeps the scheme that suits the most hosts that do not block yet, and returns it. */
static enum ptrtag_kind find_misfits(const struct fleet *fleet,
				     const struct declaration *declared,
				     const struct ptrtag_facts *facts,
				     char **reasons)
{
	const unsigned int tag_bits = declared->needs.tag_bits;
	uint32_t *kinds =
		or_out_of_memory(calloc(fleet->nr_classes, sizeof(*kinds)));
	enum ptrtag_kind most;

	for (size_t i = 0; i < fleet->nr_classes; i++)
		if (!reasons[i])
			kinds[i] = kinds_safe_for(declared, tag_bits, &facts[i],
						  1);
	most = most_widely_safe(fleet, kinds);
	for (size_t i = 0; i < fleet->nr_classes; i++) {
		struct scheme_verdict alone;

		if (kinds[i] & PTRTAG_KIND_BIT(most))
			continue;
		/* One that blocks already gets a second reason only if that is its own. */
		alone = judge_schemes(declared, &facts[i], 1);
		if (!reasons[i] || !alone.kind)
			add_reason(&reasons[i],
				   describe_misfit(declared, &facts[i], alone,
						   most));
	}
	free(kinds);
	return most;
}

void find_blockers(struct survey *survey, const struct ptrtag_facts *facts)
{
	const struct fleet *fleet = survey->fleet;
	char **reasons =
		or_out_of_memory(calloc(fleet->nr_classes, sizeof(char *)));

	for (size_t i = 0; i < fleet->nr_classes; i++) {
		add_reason(&reasons[i], describe_binaries(&survey->classes[i]));
		for_each_assumption(each, survey->stated)
			add_reason(&reasons[i],
				   describe_failed_assumption(
					   &facts[i], each,
					   &survey->stated->promises));
	}
	for (size_t i = 0;
	     survey->needs_one_scheme && i < survey->asked.nr_declarations;
	     i++) {
		enum ptrtag_kind kind = find_misfits(
			fleet, &survey->asked.declarations[i], facts, reasons);

		if (!i)
			survey->scheme_without_blockers = kind;
	}
	for (size_t i = 0; i < fleet->nr_classes; i++)
		if (reasons[i])
			survey->classes[i].blocks =
				tally_add(&survey->blockers, reasons[i],
					  fleet->classes[i]->nr_hosts);
	tally_sort(&survey->blockers);
	free(reasons);
}
