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
	const char *root, *expect, *since, *output;
	render_fn *render;
};

static void choose_form(struct request *request, render_fn *render)
{
	if (request->render && request->render != render)
		die("give only one of --json, --csv, --html and --blockers");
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
	struct request request = {
		.paths = or_out_of_memory(calloc((size_t)argc, sizeof(char *))),
		.binaries =
			or_out_of_memory(calloc((size_t)argc, sizeof(char *)))
	};
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_BINARY) {
			request.binaries[request.nr_binaries++] = optarg;
		} else if (option == OPTION_ROOT) {
			take_once(&request.root, "--root");
		} else if (option == OPTION_EXPECT) {
			take_once(&request.expect, "--expect");
		} else if (option == OPTION_SINCE) {
			take_once(&request.since, "--since");
		} else if (option == OPTION_BLOCKERS) {
			choose_form(&request, render_blockers);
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

static void require_one_use_of_stdin(const struct request *request)
{
	bool has_reports = false;

	for (char **path = request->paths; *path; path++)
		has_reports |= !strcmp(*path, "-");
	if (has_reports + !strcmp(request->expect ?: "", "-") +
		    !strcmp(request->since ?: "", "-") >
	    1)
		die("standard input can have only one of the reports, the old reports and the list of hosts");
}

static void read_or_die(struct fleet *fleet,
			const struct fleet_sources *sources)
{
	struct error error;

	fleet_open(fleet);
	if (!read_fleet(fleet, sources, &error))
		die("%s", error.text);
	warn_of_failures(fleet);
	if (!fleet->nr_hosts)
		die("%sno report could be read",
		    sources->is_old ? "--since: " : "");
}

static void gather(struct fleet *fleet, struct fleet *old,
		   const struct request *request)
{
	struct fleet_sources sources = { request->paths, request->named_hosts,
					 .output = request->output };
	char *old_paths[] = { (char *)request->since, NULL };
	struct expected_hosts expected = { 0 };
	struct error error;

	require_one_use_of_stdin(request);
	if (request->expect) {
		if (!read_host_list(&expected, request->expect, &error))
			die("%s", error.text);
		sources.expected = &expected;
	}
	read_or_die(fleet, &sources);
	sources.paths = old_paths;
	sources.is_old = true;
	if (request->since)
		read_or_die(old, &sources);
	free_host_list(&expected);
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
	static struct fleet fleet, old;
	struct comparison since = { request.since, .old = &old };
	struct survey survey = { &fleet, &stated, binaries,
				 .since = request.since ? &since : NULL };
	struct output output;
	int status;

	apply_given_assumptions(&stated, &request.given);
	require_savable(request.output);
	require_other_file(request.output, request.expect);
	gather(&fleet, &old, &request);
	if (request.since)
		compare_fleets(&since, &fleet);
	open_survey(&survey);
	if (binaries)
		judge_binaries(&survey, request.binaries, request.nr_binaries,
			       (struct program_visitor){
				       .root = request.root,
				       .promises = stated.promises });
	judge_fleet(&survey, &request.given.needs);

	status = statuses[survey.verdict];
	if (request.render == render_blockers && !has_question(&survey))
		die("--blockers needs something to block: give needs such as --tag-bits, assumptions, or --binary");
	if (request.render == render_blockers &&
	    warn_of_unlisted_blockers(&survey))
		status = EXIT_TROUBLE;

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
	if (request.since) {
		free_comparison(&since);
		fleet_free(&old);
	}
	return status;
}

const struct command survey_command = { SURVEY_USAGE, .run = run };
