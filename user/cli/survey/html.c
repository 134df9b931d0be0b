// SPDX-License-Identifier: MIT
/* One page: its markup, the survey as data, and the scripts that show it. */
#include <string.h>

#include "cli/alternatives.h"
#include "common/embed.h"
#include "common/sentences.h"
#include "host/architectures.h"
#include "render.h"
#include "wording.h"

EMBED(page, "user/cli/survey/page/page.html");
EMBED(style, "user/cli/survey/page/page.css");
EMBED(parts_script, "user/cli/survey/page/parts.js");
EMBED(filter_script, "user/cli/survey/page/filter.js");
EMBED(summary_script, "user/cli/survey/page/summary.js");
EMBED(hosts_script, "user/cli/survey/page/hosts.js");

/* Only a "<" can end a script element, and JSON has one only inside a string. */
static int write_escaped(const char *text, size_t length, void *out)
{
	for (size_t i = 0; i < length; i++) {
		if (text[i] == '<')
			fputs("\\u003c", out);
		else
			putc_unlocked(text[i], out);
	}
	return 0;
}

static void write_json(FILE *out, json_t *json)
{
	require_memory(!json_dump_callback(json, write_escaped, out,
					   JSON_COMPACT | JSON_ENSURE_ASCII));
	json_decref(json);
}

/* The words that the page's filter knows such hosts by. */
static const struct {
	const char *word;
	enum grouping by;
} group_words[] = { { "came", CAME },
		    { "changed", CHANGED },
		    { "now-blocking", BLOCKS_SINCE },
		    { "emulated", PROBED_UNDER_EMULATOR },
		    { "shares-name", SHARES_NAME } };

static void add_feature_word(json_t *words, const char *name,
			     enum ptrtag_state state)
{
	if (state != PTRTAG_ABSENT)
		say(words, "%s%s", name, state_suffix(state));
}

static json_t *words_of_host(const struct survey *survey,
			     const struct host *host)
{
	const struct tally_row *difference = change_of(survey, host).difference;
	json_t *words = json_array();

	for_each(each, group_words)
		if (is_in_group(survey, host, GROUP(each->by, 0)))
			say(words, "%s", each->word);
	for (size_t i = 0; i < NR_FEATURES; i++)
		if (is_in_group(survey, host, GROUP(USES_FEATURE, i)))
			say(words, "%s:used", features[i].name);
	for_each_host_fact(id)
		if (host->disputed >> id & 1)
			say(words, "%s:disputed", ptrtag_fact_table[id].name);
	if (difference)
		say(words, "difference:%zu", difference->index + 1);
	return words;
}

static json_t *notes_of_host(const struct survey *survey,
			     const struct host *host)
{
	const struct change change = change_of(survey, host);
	json_t *notes = json_array();

	if (change.came || change.difference)
		say(notes, "%s",
		    change.came ? "it is new" : change.difference->text);
	for (enum use use = 0; use < NR_USES; use++)
		if (host->usage.of[use])
			say(notes, "uses %s", use_name(use));
	for_each_host_fact(id)
		if (host->disputed >> id & 1)
			say(notes,
			    "its module and experiment disagree about %s",
			    ptrtag_fact_table[id].name);
	if (host->namesakes > 1)
		say(notes, "shares its name");
	return notes;
}

/* As filter.js takes it apart. */
static json_t *host_to_json(const struct survey *survey,
			    const struct host *host)
{
	json_t *row = json_pack("[o i o o o I o o]", json_text(host->name),
				(int)host->class->index,
				json_text(host->kernel), json_text(host->time),
				json_text(host->origin.file),
				(json_int_t)host->origin.line,
				words_of_host(survey, host),
				notes_of_host(survey, host));
	const struct printable inert = inert_name(host->name);

	if (strcmp(host->name, inert.text) != 0)
		json_add(row, json_text(inert.text));
	return row;
}

static json_t *class_to_json(const struct survey *survey,
			     const struct host_class *class)
{
	const struct class_verdict *verdict = verdict_on(survey, class);
	json_t *words = json_array(), *reason = json_null();

	for (const char *const *name = names_of_arch(class->facts.arch); *name;
	     name++)
		say(words, "%s", *name);
	if (!json_array_size(words) && *class->facts.arch)
		say(words, "%s", class->facts.arch);
	for_each_host_fact(id)
		if (ptrtag_fact_table[id].type == TYPE_state)
			add_feature_word(words, ptrtag_fact_table[id].name,
					 (enum ptrtag_state)ptrtag_fact_value(
						 &class->facts, id));
	add_feature_word(words, features->name,
			 feature_state(features, &class->facts));
	say(words, "class:%zu", class->index + 1);
	say(words, "step:%zu", verdict->step);
	if (verdict->alone.max_tag_bits < 0)
		say(words, "bits:none");
	else
		say(words, "bits:%d", verdict->alone.max_tag_bits);
	say(words, verdict->blocks ? "blocks" : "fits");
	if (verdict->blocks) {
		reason = json_sprintf("reason:%zu", verdict->blocks->index + 1);
		json_add(words, json_incref(reason));
	}
	return json_pack("{so so so}", "cells", describe_class(survey, class),
			 "words", words, "reason", reason);
}

/* Even if no host has them. Each class brings its own too. */
static json_t *keywords(void)
{
	json_t *words = json_pack("[ssss]", "blocks", "fits", "unread", "went");

	for_each(each, group_words)
		say(words, "%s", each->word);
	for (enum ptrtag_state state = PTRTAG_UNKNOWN;
	     state <= PTRTAG_AVAILABLE; state++) {
		add_feature_word(words, features->name, state);
		for_each_host_fact(id)
			if (ptrtag_fact_table[id].type == TYPE_state)
				add_feature_word(words,
						 ptrtag_fact_table[id].name,
						 state);
	}
	for_each(feature, features)
		say(words, "%s:used", feature->name);
	for_each_host_fact(id)
		say(words, "%s:disputed", ptrtag_fact_table[id].name);
	return words;
}

static json_t *filter_for(struct host_group group)
{
	for_each(each, group_words)
		if (each->by == group.by)
			return json_string(each->word);
	return json_sprintf("%s:disputed", ptrtag_fact_table[group.which].name);
}

/* Each is a sentence, perhaps with a count of hosts and their filter. */
static json_t *remarks_of(const struct survey *survey)
{
	struct oddity oddities[MOST_ODDITIES];
	size_t n = find_oddities(survey, oddities);
	json_t *remarks = json_array();

	for_each_alternative(other, &survey->advice)
		json_add(remarks,
			 json_pack("[o]",
				   json_sprintf("%s would fit with %s",
						ptrtag_kind_name(other->kind),
						needs_to_options(&other->needs)
							.text)));
	for (size_t i = 0; i < n; i++)
		json_add(remarks,
			 json_pack("[s I o]", oddities[i].sentence.text,
				   (json_int_t)group_size(survey,
							  oddities[i].hosts),
				   filter_for(oddities[i].hosts)));
	return remarks;
}

static json_t *step_to_json(const struct survey *survey, size_t number)
{
	json_t *reasons = json_array();
	struct tally tally = { 0 };

	for (size_t i = 0; i < survey->fleet->nr_classes; i++) {
		const struct class_verdict *class = &survey->classes[i];

		if (class->step == number)
			tally_add(&tally,
				  copy_or_die(class->blame_in_words ?:
						      class->blocks->text),
				  survey->fleet->classes[i]->nr_hosts);
	}
	tally_sort(&tally);
	for (size_t i = 0; i < tally.nr_rows; i++)
		json_add(reasons, json_text(tally.rows[i]->text));
	tally_free(&tally);
	return json_pack("[s o]", describe_step(survey, number).text, reasons);
}

/* The words that the terminal shows, for the scripts to put in their places. */
static json_t *wording_of(const struct survey *survey)
{
	json_t *classes = json_array(), *steps = json_array(),
	       *unread = json_array(), *went = json_array();

	for (size_t i = 0; i < survey->fleet->nr_classes; i++)
		json_add(classes,
			 class_to_json(survey, survey->fleet->classes[i]));
	for (size_t number = 1; number <= survey->nr_steps; number++)
		json_add(steps, step_to_json(survey, number));
	for (size_t i = 0; i < survey->fleet->nr_failures; i++)
		say(unread, "%s",
		    inert_name(survey->fleet->failures[i].host).text);
	for (size_t i = 0; survey->since && i < survey->since->nr_went; i++)
		say(went, "%s", inert_name(survey->since->went[i]).text);
	return json_pack("{sb so so so so so so ss}", "has_question",
			 has_question(survey), "remarks", remarks_of(survey),
			 "classes", classes, "steps", steps, "keywords",
			 keywords(), "unread_names", unread, "went_names", went,
			 "usage", describe_usage(survey).text);
}

void render_html(FILE *out, const struct survey *survey)
{
	json_t *summary = survey_to_json(survey, false);

	json_put(summary, "wording", wording_of(survey));
	fprintf(out,
		"%s<style>\n%s</style>\n<script id=\"survey\" type=\"application/json\">",
		page_start, style_start);
	write_json(out, summary);
	fputs("</script>\n<script id=\"rows\" type=\"application/json\">[",
	      out);
	for_each_host(host, survey->fleet) {
		fputs(host == survey->fleet->hosts ? "" : ",\n", out);
		write_json(out, host_to_json(survey, host));
	}
	fprintf(out, "]</script>\n<script>\n%s%s%s%s</script>\n",
		parts_script_start, filter_script_start, summary_script_start,
		hosts_script_start);
}
