// SPDX-License-Identifier: MIT
#include <locale.h>
#include <stdlib.h>

#include "report/printable.h"
#include "report/report.h"
#include "trace/trace.h"
#include "uses.h"

static void print_disputes(const struct report *report)
{
	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		char text[FACT_TEXT_SIZE];

		if (!report->disputed[id])
			continue;
		ptrtag_fact_format(&report->by_module, id, text);
		printf("Disagreement on %s: the module says %s, ",
		       ptrtag_fact_table[id].name, printable(text).text);
		ptrtag_fact_format(&report->by_experiment, id, text);
		printf("experiment %s.\n", printable(text).text);
	}
}

static void print_report(const struct report *report)
{
	const struct findings *found = &report->found;
	bool module_would_help = false;

	setlocale(LC_CTYPE, "");
	printf("%s: Linux %s, module %s\n\n", printable(report->host).text,
	       printable(report->kernel).text,
	       report->module ? "loaded" : "not loaded");

	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		const struct fact *fact = &ptrtag_fact_table[id];
		char text[FACT_TEXT_SIZE];

		ptrtag_fact_format(&found->facts, id, text);
		printf("  %-18s %-10s %s", fact->name, printable(text).text,
		       fact->meaning);
		if (ptrtag_fact_known(&found->facts, id))
			printf(" (%s)", found->sources[id]);
		else
			module_would_help |= fact->in_sysfs && !report->module;
		putchar('\n');
	}

	print_disputes(report);
	if (report->usage.counted) {
		putchar('\n');
		print_usage(&report->usage);
	}
	if (module_would_help)
		puts("\nThe kernel module can tell some of what is unknown.");
}

static void count_usage(struct report *report)
{
	struct problem problem;
	struct census census;

	if (!take_census(&census, &report->found.facts, &problem))
		die("--usage: %s", problem.text);
	report->usage = census.usage;
	free(census.processes);
}

static int run(int argc, char **argv)
{
	static const struct option options[] = { { "usage", no_argument, NULL,
						   FIRST_LONG_OPTION },
						 COMMON_OPTIONS };
	struct report report;
	bool usage = false;

	while (next_option(argc, argv, options) != -1)
		usage = true;
	limit_arguments(argc, argv, 0);

	report_this_host(&report, true);
	if (usage)
		count_usage(&report);
	if (json_wanted)
		print_json(report_to_json(&report));
	else
		print_report(&report);
	return EXIT_YES;
}

const struct command probe_command = {
	.name = "probe",
	.arguments = "[OPTION]...",
	.summary = "Report this host's address widths and tagging features",
	.help = "Example:\n"
		"  ptrtag probe --json > host.json\n",
	.run = run,
};
