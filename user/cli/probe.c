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
	enum {
		OPTION_USAGE = FIRST_LONG_OPTION,
		OPTION_FORMAT,
		OPTION_OUTPUT
	};
	static const struct option options[] = {
		{ "usage", no_argument, NULL, OPTION_USAGE },
		{ "format", required_argument, NULL, OPTION_FORMAT },
		{ "output", required_argument, NULL, OPTION_OUTPUT },
		COMMON_OPTIONS
	};
	const char *format_name = NULL, *path = NULL;
	const struct format *format;
	struct output output;
	struct report report;
	bool usage = false;
	int option;

	while ((option = next_option(argc, argv, options)) != -1) {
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

const struct command probe_command = {
	.name = "probe",
	.arguments = "[OPTION]...",
	.summary = "Report this host's address widths and tagging features",
	.help = "Options:\n"
		"  --usage               count the processes that use them, as ps does\n"
		"  --format FORMAT       text, json, prometheus or nfd\n"
		"  --output FILE         write there, whole or not at all\n"
		"\nExample:\n"
		"  ptrtag probe --json > host.json\n",
	.run = run,
};
