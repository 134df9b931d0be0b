// SPDX-License-Identifier: MIT
/* What a survey says first. The headline always agrees with the exit status. */
#include "cli/alternatives.h"
#include "cli/assumption-options.h"
#include "render.h"
#include "wording.h"
#include "common/sentences.h"

#define HOUR (60 * 60)
#define DAY (24 * HOUR)

static void say_what_is_missing(json_t *sentences, const struct fleet *fleet)
{
	if (fleet->nr_missing)
		say(sentences,
		    "Incomplete: no report from %zu of %zu expected %s.",
		    fleet->nr_missing, COUNTED(fleet->nr_expected, "host"));
	else
		say(sentences,
		    "Incomplete: %zu %s of the input could not be read.",
		    COUNTED(fleet->nr_failures, "part"));
	say(sentences,
	    "What follows is about the %zu %s that gave one; the others may allow less.",
	    COUNTED(fleet->nr_hosts, "host"));
}

static void say_where_it_runs(json_t *sentences, const struct survey *survey)
{
	const size_t *hosts = survey->answers, all = survey->fleet->nr_hosts;
	const char *path = survey->binary_path;

	if (survey->nr_unreadable_binaries)
		say(sentences,
		    "Cannot tell where %s runs: %zu %s could not be read.",
		    path, COUNTED(survey->nr_unreadable_binaries, "file"));
	if (hosts[CANNOT_TELL])
		say(sentences, "Cannot tell whether %s runs on %zu of %zu %s.",
		    path, hosts[CANNOT_TELL], COUNTED(all, "host"));
	if (hosts[WILL_NOT_RUN])
		say(sentences, "%s will not run on %zu of %zu %s.", path,
		    hosts[WILL_NOT_RUN], COUNTED(all, "host"));
	if (hosts[AT_RISK])
		say(sentences, "%s is at risk on %zu of %zu %s.", path,
		    hosts[AT_RISK], COUNTED(all, "host"));
	if (hosts[RUNS] == all && !survey->nr_unreadable_binaries)
		say(sentences, "%s runs on %s %zu %s%s.", path,
		    survey->verdict == FLEET_INCOMPLETE ? "those" : "all",
		    COUNTED(all, "host"),
		    declares_tagging(&survey->binaries) ?
			    "" :
			    ", but its tagging is not declared");
}

static void say_where_assumptions_hold(json_t *sentences,
				       const struct survey *survey)
{
	const size_t *hosts = survey->assumed, all = survey->fleet->nr_hosts;
	const struct options_text options =
		assumptions_to_options(survey->stated);

	if (hosts[CANNOT_TELL])
		say(sentences, "Cannot tell whether %s holds on %zu of %zu %s.",
		    options.text, hosts[CANNOT_TELL], COUNTED(all, "host"));
	if (hosts[WILL_NOT_RUN])
		say(sentences, "%s does not hold on %zu of %zu %s.",
		    options.text, hosts[WILL_NOT_RUN], COUNTED(all, "host"));
	if (hosts[RUNS] == all)
		say(sentences, "%s holds on %s %zu %s.", options.text,
		    survey->verdict == FLEET_INCOMPLETE ? "those" : "all",
		    COUNTED(all, "host"));
}

static void say_what_was_not_examined(json_t *sentences,
				      const struct survey *survey)
{
	size_t missing = json_object_size(survey->missing_libraries);

	if (missing)
		say(sentences,
		    "Libraries that were not found, and so not examined: %s%s.",
		    json_object_iter_key(
			    json_object_iter(survey->missing_libraries)),
		    missing > 1 ? " and others, which --json lists" : "");
}

static void say_which_scheme(json_t *sentences, const struct survey *survey,
			     size_t declaration)
{
	enum ptrtag_kind kind = survey->schemes[declaration].kind;
	const char *scheme = ptrtag_kind_name(kind);
	struct needs_text needs = needs_to_options(
		&survey->asked.declarations[declaration].needs);
	size_t hosts = survey->fleet->nr_hosts;

	if (!kind && survey->verdict == FLEET_SAFE)
		say(sentences,
		    "For %s, it picks different schemes on different hosts.",
		    needs.text);
	else if (!kind)
		say(sentences, "No scheme is safe on all %zu %s for %s.",
		    COUNTED(hosts, "host"), needs.text);
	else if (survey->verdict == FLEET_SAFE)
		say(sentences, "%s is safe on all %zu %s for %s.", scheme,
		    COUNTED(hosts, "host"), needs.text);
	else
		say(sentences, "%s would fit them for %s.", scheme, needs.text);
}

static void say_what_fits(json_t *sentences, const struct survey *survey)
{
	const struct fleet *fleet = survey->fleet;

	if (asks_nothing(survey)) {
		if (!survey->binary_path && !only_assumes(survey))
			say(sentences,
			    "%zu %s in %zu %s; no tag bits or values were asked of them.",
			    COUNTED(fleet->nr_hosts, "host"), fleet->nr_classes,
			    fleet->nr_classes == 1 ? "class" : "classes");
		return;
	}
	for (size_t i = 0; i < survey->asked.nr_declarations; i++) {
		say_which_scheme(sentences, survey, i);
		if (!i && survey->schemes->max_tag_bits >= 0)
			say(sentences, "Up to %d tag bits fit on all of them.",
			    survey->schemes->max_tag_bits);
	}
}

/* Whether each host has a scheme, and they block only for want of a common one. */
static bool differ_only_in_scheme(const struct survey *survey)
{
	for (size_t i = 0; i < survey->fleet->nr_classes; i++)
		if (!survey->classes[i].alone.kind ||
		    survey->classes[i].answer != RUNS ||
		    survey->classes[i].assumed != RUNS)
			return false;
	return survey->needs_one_scheme && !survey->schemes->kind;
}

static void say_who_blocks(json_t *sentences, const struct survey *survey)
{
	const size_t blockers = survey->blockers.nr_hosts,
		     all = survey->fleet->nr_hosts;
	const enum ptrtag_kind kind = survey->scheme_without_blockers;

	if (!blockers) {
		if (survey->verdict == FLEET_SAFE)
			say(sentences, "No host blocks it.");
		return;
	}
	if (blockers == all)
		say(sentences, "Every host blocks it.");
	else
		say(sentences, "%zu of %zu hosts %s it%s%s%s.", blockers, all,
		    blockers == 1 ? "blocks" : "block", kind ? "; " : "",
		    kind ? ptrtag_kind_name(kind) : "",
		    kind ? " fits the rest" : "");
	if (differ_only_in_scheme(survey))
		say(sentences,
		    "Each host has room for it, but no one scheme suits them all. A program that calls ptrtag_select() runs on each; one with a fixed scheme, or that sends words between hosts, does not.");
}

static void say_what_changed(json_t *sentences, const struct survey *survey)
{
	const struct comparison *since = survey->since;
	const size_t blockers = group_size(survey, GROUP(BLOCKS_SINCE, 0));

	say(sentences, "Since %s, %zu %s came, %zu went and %zu changed.",
	    since->path, COUNTED(group_size(survey, GROUP(CAME, 0)), "host"),
	    since->nr_went, since->differences.nr_hosts);
	if (has_question(survey))
		say(sentences, "Of those that came or changed, %zu now %s it.",
		    blockers, blockers == 1 ? "blocks" : "block");
	if (since->old->nr_failures)
		say(sentences,
		    "The comparison is incomplete: %zu %s of the old input could not be read.",
		    COUNTED(since->old->nr_failures, "part"));
	if (since->nr_nameless)
		say(sentences,
		    "The comparison leaves out %zu %s without a name.",
		    COUNTED(since->nr_nameless, "report"));
}

static void say_caveat(json_t *sentences, const struct survey *survey)
{
	const char *caveat = NULL;

	for (size_t i = 0; i < survey->fleet->nr_classes; i++) {
		const struct ptrtag_facts *host =
			&survey->fleet->classes[i]->facts;

		for (size_t k = 0; !caveat && k < survey->asked.nr_declarations;
		     k++)
			caveat = find_caveat(
				&survey->asked.declarations[k].needs,
				&survey->advice, host);
	}
	if (caveat)
		say(sentences, "%s", caveat);
}

struct age_text {
	char text[40];
};

static struct age_text age_of(time_t then)
{
	long long seconds = (long long)time(NULL) - then;
	struct age_text age = { "under an hour old" };

	if (seconds < -HOUR)
		age = (struct age_text){ "from the future" };
	else if (seconds >= 2 * DAY)
		snprintf(age.text, sizeof(age.text), "%lld days old",
			 seconds / DAY);
	else if (seconds >= HOUR)
		snprintf(age.text, sizeof(age.text), "%lld %s old",
			 COUNTED(seconds / HOUR, "hour"));
	return age;
}

static void say_how_old(json_t *sentences, const struct ages *ages)
{
	if (ages->oldest)
		say(sentences,
		    "The oldest report is %s (%s%s%s), and the newest %s.",
		    age_of(ages->oldest_time).text, ages->oldest->name,
		    *ages->oldest->name ? ", " : "", ages->oldest->time,
		    age_of(ages->newest_time).text);
	if (ages->nr_undated)
		say(sentences, "The age of %zu %s is not known.",
		    COUNTED(ages->nr_undated, "report"));
}

static int status_of_scheme(const struct survey *survey)
{
	return survey->verdict == FLEET_UNSAFE && !survey->schemes->kind ?
		       EXIT_NO :
		       EXIT_YES;
}

/* The worst answer comes first. */
static void say_answers(json_t *sentences, const struct survey *survey)
{
	int of_binaries = survey->nr_unreadable_binaries ?
				  EXIT_TROUBLE :
				  exit_status_of(survey->answers);

	for (int status = EXIT_TROUBLE; status >= EXIT_YES; status--) {
		if (survey->binary_path && of_binaries == status)
			say_where_it_runs(sentences, survey);
		if (survey->stated->nr_assumptions &&
		    exit_status_of(survey->assumed) == status)
			say_where_assumptions_hold(sentences, survey);
		if (status_of_scheme(survey) == status)
			say_what_fits(sentences, survey);
	}
}

json_t *summarise_survey(const struct survey *survey)
{
	const struct fleet *fleet = survey->fleet;
	json_t *sentences = json_array();

	if (survey->verdict == FLEET_INCOMPLETE)
		say_what_is_missing(sentences, fleet);
	say_answers(sentences, survey);
	say_who_blocks(sentences, survey);
	if (survey->since)
		say_what_changed(sentences, survey);
	say_what_was_not_examined(sentences, survey);
	say_caveat(sentences, survey);
	if (fleet->nr_expected && !fleet->nr_missing)
		say(sentences, "Every expected host has a report.");
	if (fleet->nr_passed_over)
		say(sentences, "Other content of %zu %s was passed over.",
		    COUNTED(fleet->nr_passed_over, "file"));
	say_how_old(sentences, &survey->ages);
	return sentences;
}
