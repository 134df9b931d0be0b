// SPDX-License-Identifier: MIT
/* One page: its markup, the survey as data, and the script that shows it. */
#include "cli/alternatives.h"
#include "common/embed.h"
#include "render.h"
#include "common/printable.h"
#include "wording.h"

EMBED(page, "user/cli/survey/page.html");
EMBED(script, "user/cli/survey/page.js");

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

/* As page.js takes it apart. */
static json_t *host_to_json(const struct host *host)
{
	json_t *notes = json_array();

	for (enum use use = 0; use < NR_USES; use++)
		if (host->usage.of[use])
			json_add(notes, json_sprintf("uses %s", use_name(use)));
	for_each_host_fact(id)
		if (host->disputed >> id & 1)
			json_add(notes,
				 json_sprintf("disagrees on %s",
					      ptrtag_fact_table[id].name));
	if (host->namesakes > 1)
		json_add(notes, json_string("shares its name"));
	return json_pack("[o i o o o I o]", json_text(host->name),
			 (int)host->class->index, json_text(host->kernel),
			 json_text(host->time), json_text(host->origin.file),
			 (json_int_t)host->origin.line, notes);
}

static json_t *remarks_of(const struct survey *survey)
{
	struct oddity oddities[MOST_ODDITIES];
	size_t n = find_oddities(survey, oddities);
	json_t *remarks = json_array();

	for_each_alternative(other, &survey->advice)
		json_add(remarks,
			 json_sprintf("%s would fit with %s.",
				      ptrtag_kind_name(other->kind),
				      needs_to_options(&other->needs).text));
	for (size_t i = 0; i < n; i++)
		json_add(remarks,
			 json_sprintf("%s.", oddities[i].sentence.text));
	return remarks;
}

/* The words that the terminal shows, for the script to put in their places. */
static json_t *wording_of(const struct survey *survey)
{
	json_t *classes = json_array(), *steps = json_array();

	for (size_t i = 0; i < survey->fleet->nr_classes; i++)
		json_add(classes,
			 describe_class(survey, survey->fleet->classes[i]));
	for (size_t number = 1; number <= survey->nr_steps; number++)
		json_add(steps,
			 json_pack("[s o]", describe_step(survey, number).text,
				   explain_step(survey, number)));
	return json_pack("{sb so so so ss}", "asks_for_tags",
			 !asks_nothing(survey), "remarks", remarks_of(survey),
			 "classes", classes, "steps", steps, "usage",
			 describe_usage(survey).text);
}

void render_html(FILE *out, const struct survey *survey)
{
	json_t *summary = survey_to_json(survey, false);

	json_put(summary, "wording", wording_of(survey));
	fputs(page_start, out);
	fputs("<script id=\"survey\" type=\"application/json\">", out);
	write_json(out, summary);
	fputs("</script>\n<script id=\"rows\" type=\"application/json\">[",
	      out);
	for_each_host(host, survey->fleet) {
		fputs(host == survey->fleet->hosts ? "" : ",\n", out);
		write_json(out, host_to_json(host));
	}
	fprintf(out, "]</script>\n<script>\n%s</script>\n", script_start);
}
