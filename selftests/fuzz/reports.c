// SPDX-License-Identifier: GPL-2.0
/* The input as one report; and as a fleet, compared with itself as an old one, in every form. */
#include "cli/survey/render.h"
#include "fuzz.h"
#include "verdict/advice.h"
#include "survey/groups.h"
#include "survey/reader.h"

static const struct ptrtag_needs needs = { .tag_bits = 12, .align = 8 };

/* What we write must read back as the same. */
static void check_report(const struct report *report)
{
	struct report whole = *report;
	struct parsed_object again;
	json_t *json;
	char *text;

	for_each(source, whole.found.sources)
		*source = "fuzz";
	json = report_to_json(&whole);
	text = json_dumps(json, 0);
	again = (struct parsed_object){ .text = text, .length = strlen(text) };
	parse_object(&again);
	assert(again.is_report);
	for (enum fact_id id = FACT_arch + 1; id < NR_HOST_FACTS; id++)
		assert(ptrtag_fact_value(&again.report.found.facts, id) ==
		       ptrtag_fact_value(&report->found.facts, id));
	find_least_changes(&needs, &report->found.facts, 1);
	find_most_that_fits(&(struct ptrtag_needs){ 0 }, &report->found.facts,
			    1);
	json_decref(json);
	free(text);
}

/* The input is its own list of hosts too, if it can be read as one. */
static void read_input(struct fleet *fleet, int fd, bool is_old)
{
	struct expected_hosts expected;
	struct error error;
	char path[32];
	struct fleet_sources sources = { (char *[]){ path, NULL },
					 .output = "/nonexistent",
					 .is_old = is_old };

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (!is_old && read_host_list(&expected, path, &error))
		sources.expected = &expected;
	fleet_open(fleet);
	assert(read_fleet(fleet, &sources, &error));
	if (sources.expected)
		free_host_list(&expected);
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
					    render_csv, render_html,
					    render_blockers };
	static struct fleet fleet, old;
	struct comparison since = { "old", .old = &old };
	const int fd = as_file(data, size);
	const struct given_needs given = { needs, UINT32_MAX };
	struct assumption narrow = { .kind = MAX_PAGE_SIZE, .value = 4096 };
	struct program program = { .assumptions = &narrow,
				   .nr_assumptions = size % 2 };
	struct survey survey = { .fleet = &fleet,
				 .stated = &program,
				 .since = &since };
	struct parsed_object object = { .text = (const char *)data,
					.length = size };

	parse_object(&object);
	if (object.is_report)
		check_report(&object.report);

	read_input(&fleet, fd, false);
	read_input(&old, fd, true);
	assert(fleet.nr_hosts || fleet.nr_failures);
	if (fleet.nr_hosts) {
		compare_fleets(&since, &fleet);
		open_survey(&survey);
		judge_fleet(&survey, &given);
		for_each_host(host, &fleet) {
			struct ptrtag_verdict verdict;

			assert(verdict_on(&survey, host->class)->blocks ||
			       !ptrtag_explain(&host->class->facts, &needs,
					       survey.scheme_without_blockers,
					       &verdict));
			assert(!survey.schemes->kind ||
			       !ptrtag_explain(&host->class->facts, &needs,
					       survey.schemes->kind, &verdict));
		}
		check_form(forms[size % ARRAY_SIZE(forms)], &survey);
		close_survey(&survey);
		free_comparison(&since);
	}
	fleet_free(&old);
	fleet_free(&fleet);
	return 0;
}
