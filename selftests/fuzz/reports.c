// SPDX-License-Identifier: GPL-2.0
/* The input as one report, and as a fleet that is drawn in every form. */
#include "cli/survey/render.h"
#include "fuzz.h"
#include "report/choice.h"
#include "survey/groups.h"
#include "survey/intake.h"

static const struct ptrtag_needs needs = { .tag_bits = 12, .align = 8 };

/* What we write must read back as the same. */
static void check_report(const struct report *report)
{
	struct report whole = *report, again;
	struct problem problem;
	struct choice choice;
	json_t *json;
	char *text;

	for_each(source, whole.found.sources)
		*source = "fuzz";
	json = report_to_json(&whole);
	text = json_dumps(json, 0);
	assert(report_parse(&again, text, strlen(text), 0, &problem));
	for (enum fact_id id = FACT_arch + 1; id < NR_FACTS; id++)
		assert(ptrtag_fact_value(&again.found.facts, id) ==
		       ptrtag_fact_value(&report->found.facts, id));
	make_choice(&choice, &report->found.facts, &needs);
	json_decref(json);
	free(text);
}

static void read_fleet(struct fleet *fleet, int fd)
{
	struct intake *intake;
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	fleet_open(fleet);
	intake = intake_start(fleet);
	intake_file(intake, path);
	intake_finish(intake);
	fleet_close(fleet);
}

static void check_form(render_fn *render, const struct survey *survey)
{
	size_t length;
	char *text;
	FILE *out = open_memstream(&text, &length);

	render(out, survey);
	fclose(out);
	assert(strlen(text) == length && !strchr(text, '\033'));
	free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static render_fn *const forms[] = { render_table, render_json,
					    render_csv, render_html };
	static struct fleet fleet;
	struct survey survey = { .fleet = &fleet, .needs = needs };
	struct problem problem;
	struct report report;

	if (report_parse(&report, (const char *)data, size, 0, &problem))
		check_report(&report);

	read_fleet(&fleet, as_file(data, size));
	assert(fleet.nr_hosts || fleet.nr_failures);
	if (fleet.nr_hosts) {
		draw_conclusions(&survey, NULL);
		for_each_host(host, &fleet) {
			struct ptrtag_verdict verdict;

			assert(!survey.all.scheme ||
			       !ptrtag_explain(&host->class->facts, &needs,
					       survey.all.scheme, &verdict));
		}
		check_form(forms[size % ARRAY_SIZE(forms)], &survey);
		free(survey.findings);
	}
	fleet_free(&fleet);
	return 0;
}
