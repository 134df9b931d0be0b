// SPDX-License-Identifier: MIT
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "cli/needs.h"
#include "cli/save.h"
#include "cli/walk.h"
#include "render.h"
#include "survey/intake.h"

struct request {
	struct ptrtag_needs needs;
	bool has_needs;
	const char *binary, *output;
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
		OPTION_CSV,
		OPTION_HTML,
		OPTION_OUTPUT
	};
	static const struct option options[] = {
		NEEDS_OPTIONS,
		{ "binary", required_argument, NULL, OPTION_BINARY },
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
		} else if (option == OPTION_OUTPUT) {
			take_once(&request.output, "--output");
		} else if (option == OPTION_CSV || option == OPTION_HTML) {
			choose_form(&request, option == OPTION_CSV ?
						      render_csv :
						      render_html);
		} else {
			apply_need(&request.needs, option);
			request.has_needs = true;
		}
	}
	if (json_wanted)
		choose_form(&request, render_json);
	if (optind == argc)
		die("name the reports: files, directories, or - for standard input");
	return request;
}

static void visit(const char *path, bool named, void *intake)
{
	(void)named;
	intake_file(intake, path);
}

static void fail(const char *path, const char *why, void *intake)
{
	intake_fail(intake, path, why);
}

static void out_of_memory(void)
{
	require_memory(false);
}

static void read_fleet(struct fleet *fleet, char **paths)
{
	struct intake *intake;

	obstack_alloc_failed_handler = out_of_memory;
	fleet_open(fleet);
	intake = intake_start(fleet);
	for (; *paths; paths++) {
		if (strcmp(*paths, "-") != 0)
			walk(*paths,
			     &(struct walker){ visit, fail, true, intake });
		else
			intake_file(intake, *paths);
	}
	intake_finish(intake);
	fleet_close(fleet);

	for (size_t i = 0; i < fleet->nr_failures; i++) {
		const struct failure *failure = &fleet->failures[i];

		if (failure->origin.line)
			warn("%s:%zu: %s", failure->origin.file,
			     failure->origin.line, failure->why);
		else
			warn("%s: %s", failure->origin.file, failure->why);
	}
	if (!fleet->nr_hosts)
		die("no report could be read");
}

static int status_of(const struct survey *survey, const struct request *request)
{
	/* A binary that chooses at run time needs no scheme in common. */
	bool scheme_matters = request->has_needs || !request->binary;

	if (survey->fleet->nr_failures || survey->outlooks[CANNOT_TELL])
		return EXIT_TROUBLE;
	return survey->outlooks[WILL_NOT_RUN] ||
			       (scheme_matters && !survey->all.scheme) ?
		       EXIT_NO :
		       EXIT_YES;
}

static int run(int argc, char **argv)
{
	const struct request request = parse(argc, argv);
	static struct fleet fleet;
	struct survey survey = { &fleet, request.needs,
				 .binary_path = request.binary };
	struct problem problem;
	struct binary binary;
	struct output output;
	int status;

	if (request.output)
		require_savable(request.output);
	if (request.binary) {
		if (load_binary(request.binary, &binary, &problem) !=
		    READ_WHOLE)
			die("%s: %s", request.binary, problem.text);
		survey.binary_declares = binary.nr_declarations ||
					 binary.declares_newer;
		if (!request.has_needs && binary.nr_declarations)
			survey.needs = binary.declarations[0].needs;
	}
	read_fleet(&fleet, argv + optind);
	draw_conclusions(&survey, request.binary ? &binary : NULL);

	setlocale(LC_CTYPE, "");
	open_output(&output, request.output);
	(request.render ?: render_table)(output.stream, &survey);
	close_output(&output);

	status = status_of(&survey, &request);
	free(survey.findings);
	fleet_free(&fleet);
	return status;
}

const struct command survey_command = {
	.name = "survey",
	.arguments = "PATH... [NEEDS] [OPTION]...",
	.summary = "Merge reports: which scheme is safe on a whole fleet",
	.help = "A PATH is a file of reports, a directory of such files, or - for stdin.\n\n" NEEDS_HELP
		"\nOptions:\n"
		"  --binary FILE         also say where this program will not run\n"
		"  --csv                 print a row for each host\n"
		"  --html                print one page, with charts and a table of hosts\n"
		"  --output FILE         write there, whole or not at all\n"
		"\nExample:\n"
		"  ptrtag survey reports/ --tag-bits 16 --align 8\n",
	.run = run,
};
