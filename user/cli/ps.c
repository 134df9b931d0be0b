// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>

#include "common/printable.h"
#include "host/report.h"
#include "trace/trace.h"
#include "uses.h"

static void print_census(const struct census *census)
{
	setlocale(LC_CTYPE, "");
	if (census->nr_processes)
		printf("%7s  %-16s %s\n", "PID", "COMMAND", "USES");
	for (size_t i = 0; i < census->nr_processes; i++) {
		const struct process *process = &census->processes[i];

		printf("%7u  %-16s %s", process->who.pid,
		       printable(process->who.command).text,
		       uses_to_text(process->uses).text);
		if (process->high_mappings)
			printf(" (%u, up to 0x%" PRIx64 ")",
			       process->high_mappings, process->last_address);
		puts(i + 1 == census->nr_processes ? "\n" : "");
	}
	print_usage(stdout, &census->usage);
}

static json_t *census_to_json(const struct census *census)
{
	json_t *array = json_array();

	for (size_t i = 0; i < census->nr_processes; i++) {
		const struct process *process = &census->processes[i];

		json_add(array,
			 json_pack("{si so so si so}", "pid", process->who.pid,
				   "command", json_text(process->who.command),
				   "uses", uses_to_json(process->uses),
				   "high_mappings", process->high_mappings,
				   "highest_address",
				   process->high_mappings ?
					   json_mask(process->last_address) :
					   json_null()));
	}
	return json_pack("{so so}", "processes", array, "usage",
			 usage_to_json(&census->usage));
}

static int run(int argc, char **argv)
{
	struct error error;
	struct report report;
	struct census census;

	next_option(argc, argv);
	refuse_arguments(argc, argv);
	report_this_host(&report, false);
	if (!take_census(&census, &report.found.facts, &error))
		die("%s", error.text);

	if (json_wanted)
		print_json(census_to_json(&census));
	else
		print_census(&census);
	free(census.processes);
	return EXIT_YES;
}

const struct command ps_command = { PS_USAGE, .run = run };
