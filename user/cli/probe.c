// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "export.h"
#include "commands.h"
#include "report-text.h"
#include "common/save.h"
#include "trace/trace.h"

static void print_report_json(FILE *out, const struct report *report)
{
	print_json_to(out, report_to_json(report));
}

static const struct format {
	const char *name;
	void (*print)(FILE *out, const struct report *report);
	bool for_a_collector;
} formats[] = {
	{ "text", print_report, false },
	{ "json", print_report_json, false },
	{ "prometheus", export_prometheus, true },
	{ "nfd", export_nfd, true },
};

static const struct format *find_format(const char *name)
{
	if (json_wanted && name && strcmp(name, "json") != 0)
		die("give --json or --format, not both");
	name = name ?: json_wanted ? "json" : "text";
	for_each(format, formats)
		if (!strcmp(name, format->name))
			return format;
	die("--format takes text, json, prometheus or nfd, not '%s'", name);
}

static void count_usage(struct report *report)
{
	struct error error;
	struct census census;

	if (!take_census(&census, &report->found.facts, &error))
		die("--usage: %s", error.text);
	report->usage = census.usage;
	free(census.processes);
}

static int run(int argc, char **argv)
{
	const char *format_name = NULL, *path = NULL;
	const struct format *format;
	struct output output;
	struct report report;
	bool usage = false;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_FORMAT)
			take_once(&format_name, "--format");
		else if (option == OPTION_OUTPUT)
			take_once(&path, "--output");
		else
			usage = true;
	}
	refuse_arguments(argc, argv);
	format = find_format(format_name);

	report_this_host(&report, true);
	if (usage)
		count_usage(&report);
	/* A collector runs as another user, and these forms hold nothing private. */
	if (format->for_a_collector)
		umask(022);
	open_output(&output, path);
	format->print(output.stream, &report);
	close_output(&output);
	return EXIT_YES;
}

const struct command probe_command = { PROBE_USAGE, .run = run };
