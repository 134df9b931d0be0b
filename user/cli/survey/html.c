// SPDX-License-Identifier: MIT
/* One page: its markup, the survey as data, and the script that shows it. */
#include "cli/needs.h"
#include "lib/embed.h"
#include "render.h"
#include "report/printable.h"
#include "survey/groups.h"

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
	for (enum fact_id id = 0; id < NR_FACTS; id++)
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

void render_html(FILE *out, const struct survey *survey)
{
	json_t *summary = survey_to_json(survey, false);
	json_t *offers = json_array();

	for (size_t i = 0; i < survey->nr_offers; i++)
		json_add(offers,
			 json_pack("[ss]",
				   ptrtag_kind_name(survey->offers[i].kind),
				   needs_to_options(&survey->offers[i].needs)
					   .text));
	json_put(summary, "offers", offers);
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
