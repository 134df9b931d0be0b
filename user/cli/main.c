// SPDX-License-Identifier: MIT
#include <string.h>

#include "commands.h"

static const struct command help_command;

static const struct command *const commands[] = {
	&probe_command, &choose_command,  &check_command, &explain_command,
	&bench_command, &inspect_command, &try_command,	  &ps_command,
	&trace_command, &survey_command,  &hosts_command, &help_command,
};

static void list_commands(void)
{
	puts("Commands (probe if none is given):");
	for_each(command, commands)
		printf("  %-8s %s\n", (*command)->name, (*command)->summary);
}

static int run_probe(int argc, char **argv)
{
	return probe_command.run(argc, argv);
}

static const struct command no_command = {
	.name = "[COMMAND]",
	.arguments = "[OPTION]...",
	.summary = "Find out which bits of a pointer are free here, and why",
	.print_help = list_commands,
	.help = "",
	.run = run_probe,
};

static const struct command *find_command(const char *name)
{
	for_each(command, commands)
		if (!strcmp(name, (*command)->name))
			return *command;
	die("no command is called '%s'; see ptrtag --help", name);
}

static int run_help(int argc, char **argv)
{
	static const struct option options[] = { COMMON_OPTIONS };
	const struct command *command = &no_command;

	next_option(argc, argv, options);
	if (optind < argc)
		command = find_command(argv[optind++]);
	refuse_arguments(argc, argv);
	optind = 0; /* so that getopt starts afresh */
	run_command(command, 2, (char *[]){ argv[0], "--help", NULL });
}

static const struct command help_command = {
	.name = "help",
	.arguments = "[COMMAND]",
	.summary = "Print this list, or the help of one command",
	.help = "It is the same as --help.\n",
	.run = run_help,
};

int main(int argc, char **argv)
{
	if (argc < 2 || argv[1][0] == '-')
		run_command(&no_command, argc, argv);
	run_command(find_command(argv[1]), argc - 1, argv + 1);
}
