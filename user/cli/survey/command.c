// SPDX-License-Identifier: MIT
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "cli/needs.h"
#include "cli/save.h"
#include "render.h"
#include "survey/intake.h"

struct request {
	/* The value of each need that was given, by its option; "" if it takes none. */
	char *needs[FIRST_OPTION_AFTER_NEEDS - FIRST_LONG_OPTION];
	bool has_needs;
	const char *binary, *expect, *output;
	render_fn *render;
};

static void choose_form(struct request *request, render_fn *render)
{
	if (request->render && request->render != render)
		die("give only one of --json, --csv and --html");
	request->render = render;
}

static struct request parse(int argc, char **argv)
{
	enum {
		OPTION_BINARY = FIRST_OPTION_AFTER_NEEDS,
		OPTION_EXPECT,
		OPTION_CSV,
		OPTION_HTML,
		OPTION_OUTPUT
	};
	static const struct option options[] = {
		NEEDS_OPTIONS,
		{ "binary", required_argument, NULL, OPTION_BINARY },
		{ "expect", required_argument, NULL, OPTION_EXPECT },
		{ "csv", no_argument, NULL, OPTION_CSV },
		{ "html", no_argument, NULL, OPTION_HTML },
		{ "output", required_argument, NULL, OPTION_OUTPUT },
		COMMON_OPTIONS
	};
	struct request request = { 0 };
	int option;

	while ((option = next_option(argc, argv, options)) != -1) {
		if (option == OPTION_BINARY) {
			take_once(&request.binary, "--binary");
		} else if (option == OPTION_EXPECT) {
			take_once(&request.expect, "--expect");
		} else if (option == OPTION_OUTPUT) {
			take_once(&request.output, "--output");
		} else if (option == OPTION_CSV || option == OPTION_HTML) {
			choose_form(&request, option == OPTION_CSV ?
						      render_csv :
						      render_html);
		} else {
			apply_need(&(struct ptrtag_needs){ 0 }, option);
			request.needs[option - FIRST_LONG_OPTION] = optarg ?:
									     "";
			request.has_needs = true;
		}
	}
	if (json_wanted)
		choose_form(&request, render_json);
	if (optind == argc)
		die("name the reports: files, directories, or - for standard input");
	return request;
}

static void out_of_memory(void)
{
	require_memory(false);
}

/* An option replaces that one need in each declaration. */
static void set_demands(struct survey *survey, const struct request *request)
{
	const struct binary *binary = survey->binary;

	survey->demands[0].kinds = PTRTAG_KNOWN_KINDS_;
	survey->nr_demands = binary ? binary->nr_declarations ?: 1 : 1;
	survey->needs_one_scheme = request->has_needs || !binary;
	for (size_t i = 0; i < survey->nr_demands; i++) {
		struct demand *demand = &survey->demands[i];

		if (binary && binary->nr_declarations) {
			demand->needs = binary->declarations[i].needs;
			demand->kinds = kinds_of(&binary->declarations[i]);
		}
		for (size_t need = 0; need < ARRAY_SIZE(request->needs); need++)
			if ((optarg = request->needs[need]))
				apply_need(&demand->needs,
					   FIRST_LONG_OPTION + (int)need);
	}
}

static void gather(struct fleet *fleet, char **paths,
		   const struct request *request)
{
	struct fleet_sources sources = { paths, .output = request->output };
	struct expected_hosts expected = { 0 };
	struct problem problem;

	if (request->expect) {
		for (char **path = paths; *path; path++)
			if (!strcmp(*path, "-") &&
			    !strcmp(request->expect, "-"))
				die("standard input cannot have both the reports and the list of hosts");
		if (!read_host_list(&expected, request->expect, &problem))
			die("%s", problem.text);
		sources.expected = &expected;
	}
	fleet_open(fleet);
	if (!read_fleet(fleet, &sources, &problem))
		die("%s", problem.text);
	free_host_list(&expected);
	warn_of_failures(fleet);
	if (!fleet->nr_hosts)
		die("no report could be read");
}

static int run(int argc, char **argv)
{
	static const int statuses[] = { [NOTHING_ASKED] = EXIT_YES,
					[SAFE] = EXIT_YES,
					[UNSAFE] = EXIT_NO,
					[UNDECIDED] = EXIT_TROUBLE,
					[INCOMPLETE] = EXIT_TROUBLE };
	const struct request request = parse(argc, argv);
	static struct fleet fleet;
	struct survey survey = { &fleet, .binary_path = request.binary };
	struct problem problem;
	struct binary binary;
	struct output output;

	obstack_alloc_failed_handler = out_of_memory;
	require_savable(request.output);
	require_other_file(request.output, request.binary);
	require_other_file(request.output, request.expect);
	if (request.binary) {
		if (load_binary(request.binary, &binary, &problem) !=
		    READ_WHOLE)
			die("%s: %s", request.binary, problem.text);
		survey.binary = &binary;
	}
	set_demands(&survey, &request);
	gather(&fleet, argv + optind, &request);
	draw_conclusions(&survey);

	setlocale(LC_CTYPE, "");
	open_output(&output, request.output);
	(request.render ?: render_table)(output.stream, &survey);
	close_output(&output);

	free(survey.findings);
	fleet_free(&fleet);
	return statuses[survey.conclusion];
}

const struct command survey_command = {
	.name = "survey",
	.arguments = "PATH... [NEEDS] [OPTION]...",
	.summary = "Merge reports: which scheme is safe on a whole fleet",
	.help = "A PATH is a file of reports, a directory of such files, or - for stdin.\n\n" NEEDS_HELP
		"\nOptions:\n"
		"  --binary FILE         also say where this program will not run\n"
		"  --expect HOSTS        each host in this file, or list, must have a report\n"
		"  --csv                 print a row for each host\n"
		"  --html                print one page, with charts and a table of hosts\n"
		"  --output FILE         write there, whole or not at all\n"
		"\nExample:\n"
		"  ptrtag survey reports/ --expect hosts.txt --tag-bits 16 --align 8\n",
	.run = run,
};
