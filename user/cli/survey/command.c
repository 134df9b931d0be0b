// SPDX-License-Identifier: MIT
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "cli/assumption-options.h"
#include "cli/host-option.h"
#include "common/save.h"
#include "render.h"
#include "survey/binaries.h"
#include "survey/reader.h"

struct request {
	struct given_assumptions given;
	char **paths, **binaries; /* each ends with NULL; to be freed */
	size_t nr_paths, nr_binaries;
	uint32_t named_hosts; /* bit i is set for named_hosts[i] */
	const char *root, *expect, *output;
	render_fn *render;
};

static void choose_form(struct request *request, render_fn *render)
{
	if (request->render && request->render != render)
		die("give only one of --json, --csv and --html");
	request->render = render;
}

static void take_host(struct request *request)
{
	if (names_a_file(optarg))
		request->paths[request->nr_paths++] = optarg;
	else if (!strcmp(optarg, "all"))
		request->named_hosts = BIT(NR_NAMED_HOSTS) - 1;
	else
		request->named_hosts |=
			1U << (require_named_host(optarg) - named_hosts);
}

static struct request parse(int argc, char **argv)
{
	enum {
		OPTION_BINARY = FIRST_OPTION_AFTER_ASSUMPTIONS,
		OPTION_ROOT,
		OPTION_EXPECT,
		OPTION_HOST,
		OPTION_CSV,
		OPTION_HTML,
		OPTION_OUTPUT
	};
	static const struct option own_options[] = {
		{ "binary", required_argument, NULL, OPTION_BINARY },
		{ "root", required_argument, NULL, OPTION_ROOT },
		{ "expect", required_argument, NULL, OPTION_EXPECT },
		{ "host", required_argument, NULL, OPTION_HOST },
		{ "csv", no_argument, NULL, OPTION_CSV },
		{ "html", no_argument, NULL, OPTION_HTML },
		{ "output", required_argument, NULL, OPTION_OUTPUT },
		ASSUMPTION_OPTIONS,
		COMMON_OPTIONS
	};
	const struct option *options = with_need_options(own_options);
	struct request request = {
		.paths = or_out_of_memory(calloc((size_t)argc, sizeof(char *))),
		.binaries =
			or_out_of_memory(calloc((size_t)argc, sizeof(char *)))
	};
	int option;

	while ((option = next_option(argc, argv, options)) != -1) {
		if (option == OPTION_BINARY) {
			request.binaries[request.nr_binaries++] = optarg;
		} else if (option == OPTION_ROOT) {
			take_once(&request.root, "--root");
		} else if (option == OPTION_EXPECT) {
			take_once(&request.expect, "--expect");
		} else if (option == OPTION_HOST) {
			take_host(&request);
		} else if (option == OPTION_OUTPUT) {
			take_once(&request.output, "--output");
		} else if (option == OPTION_CSV || option == OPTION_HTML) {
			choose_form(&request, option == OPTION_CSV ?
						      render_csv :
						      render_html);
		} else {
			take_assumption(&request.given, option);
		}
	}
	if (json_wanted)
		choose_form(&request, render_json);
	while (optind < argc)
		request.paths[request.nr_paths++] = argv[optind++];
	if (!request.nr_paths && !request.named_hosts)
		die("name the reports: files, directories, or - for standard input");
	if (request.root && !request.nr_binaries)
		die("--root goes with --binary");
	return request;
}

static void gather(struct fleet *fleet, const struct request *request)
{
	struct fleet_sources sources = { request->paths, request->named_hosts,
					 .output = request->output };
	struct expected_hosts expected = { 0 };
	struct error error;

	if (request->expect) {
		for (char **path = request->paths; *path; path++)
			if (!strcmp(*path, "-") &&
			    !strcmp(request->expect, "-"))
				die("standard input cannot have both the reports and the list of hosts");
		if (!read_host_list(&expected, request->expect, &error))
			die("%s", error.text);
		sources.expected = &expected;
	}
	fleet_open(fleet);
	if (!read_fleet(fleet, &sources, &error))
		die("%s", error.text);
	free_host_list(&expected);
	warn_of_failures(fleet);
	if (!fleet->nr_hosts)
		die("no report could be read");
}

/* NULL if there are none. To be freed. */
static char *list_binaries(const struct request *request)
{
	char *list = NULL;

	for (char **path = request->binaries; *path; path++) {
		char *longer = format_or_die("%s%s%s", list ?: "",
					     list ? ", " : "", *path);

		require_other_file(request->output, *path);
		free(list);
		list = longer;
	}
	return list;
}

static int run(int argc, char **argv)
{
	static const int statuses[] = { [FLEET_NOTHING_ASKED] = EXIT_YES,
					[FLEET_SAFE] = EXIT_YES,
					[FLEET_UNSAFE] = EXIT_NO,
					[FLEET_CANNOT_TELL] = EXIT_TROUBLE,
					[FLEET_INCOMPLETE] = EXIT_TROUBLE };
	const struct request request = parse(argc, argv);
	char *binaries = list_binaries(&request);
	struct program stated = { 0 };
	static struct fleet fleet;
	struct survey survey = { &fleet, &stated, .binary_path = binaries };
	struct output output;

	apply_given_assumptions(&stated, &request.given);
	require_savable(request.output);
	require_other_file(request.output, request.expect);
	gather(&fleet, &request);
	open_survey(&survey);
	if (binaries)
		judge_binaries(&survey, request.binaries, request.nr_binaries,
			       (struct program_visitor){
				       .root = request.root,
				       .promises = stated.promises });
	judge_fleet(&survey, &request.given.needs);

	setlocale(LC_CTYPE, "");
	open_output(&output, request.output);
	(request.render ?: render_table)(output.stream, &survey);
	close_output(&output);

	close_survey(&survey);
	free_program(&stated);
	free(request.paths);
	free(request.binaries);
	free(binaries);
	fleet_free(&fleet);
	return statuses[survey.verdict];
}

static void print_help(void)
{
	print_assumptions_help();
	print_needs_help();
}

const struct command survey_command = {
	.name = "survey",
	.arguments = "PATH... [NEEDS] [ASSUMPTIONS] [OPTION]...",
	.summary = "Merge reports: which scheme is safe on a whole fleet",
	.print_help = print_help,
	.help = "\nA PATH is a file of reports, a directory of such files, or - for stdin.\n"
		"\nOptions:\n"
		"  --binary FILE         also say where this program, directory or archive will\n"
		"                        not run; may be repeated\n"
		"  --root DIR            find its libraries in this tree of another system\n"
		"  --expect HOSTS        each host in this file, or list, must have a report\n"
		"  --host NAME           add a named host, or all of them; may be repeated\n"
		"  --csv                 print a row for each host\n"
		"  --html                print one page, with charts and a table of hosts\n"
		"  --output FILE         write there, whole or not at all\n"
		"\nExample:\n"
		"  ptrtag survey reports/ --expect hosts.txt --tag-bits 16 --align 8\n",
	.run = run,
};
