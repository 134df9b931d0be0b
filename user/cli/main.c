// SPDX-License-Identifier: MIT
#include <string.h>

#include "commands.h"

static const struct command help_command;

static const struct command *const commands[] = {
	&probe_command, &choose_command,  &check_command, &explain_command,
	&bench_command, &inspect_command, &try_command,	  &ps_command,
	&trace_command, &survey_command,  &hosts_command, &help_command,
};

static int run_probe(int argc, char **argv)
{
	return probe_command.run(argc, argv);
}

static const struct command no_command = { PTRTAG_HELP, PROBE_OPTIONS,
					   .run = run_probe };

static const struct command *find_command(const char *name)
{
	for_each(command, commands)
		if (!strcmp(name, (*command)->name))
			return *command;
	die("no command is called '%s'; see ptrtag --help", name);
}

static int run_help(int argc, char **argv)
{
	const struct command *command = &no_command;

	next_option(argc, argv);
	if (optind < argc)
		command = find_command(argv[optind++]);
	refuse_arguments(argc, argv);
	optind = 0; /* so that getopt starts afresh */
	run_command(command, 2, (char *[]){ argv[0], "--help", NULL });
}

static const struct command help_command = { HELP_USAGE, .run = run_help };

int main(int argc, char **argv)
{
	if (argc < 2 || argv[1][0] == '-')
		run_command(&no_command, argc, argv);
	run_command(find_command(argv[1]), argc - 1, argv + 1);
}
