// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static const struct command *const commands[] = {
	&probe_command, &choose_command, &bench_command,  &inspect_command,
	&ps_command,	&trace_command,	 &survey_command,
};

static const struct command *named_command;

void print_help(void)
{
	if (named_command) {
		printf("Usage: ptrtag %s %s\n\n%s.\n\n%s\n",
		       named_command->name, named_command->arguments,
		       named_command->summary, named_command->help);
	} else {
		puts("Usage: ptrtag [COMMAND] [OPTION]...\n\n"
		     "Which bits of a pointer may I use here, and why?\n\n"
		     "Commands (probe if none is given):");
		for_each(command, commands)
			printf("  %-8s %s\n", (*command)->name,
			       (*command)->summary);
		putchar('\n');
	}
	puts("Every command takes:\n"
	     "  -J, --json            print JSON\n"
	     "  -h, --help            print its help\n"
	     "  -V, --version         print the version\n\n"
	     "Exit status: 0 yes, 1 no, 2 bad input or could not tell.\n"
	     "The manual is ptrtag(1).");
}

/* Jansson's parser would take a failure for bad input, or drop a character. */
static void *allocate_or_die(size_t size)
{
	void *p = malloc(size);

	require_memory(p);
	return p;
}

int main(int argc, char **argv)
{
	json_set_alloc_funcs(allocate_or_die, free);
	if (argc < 2 || argv[1][0] == '-')
		finish(probe_command.run(argc, argv));

	for_each(command, commands)
		if (!strcmp(argv[1], (*command)->name))
			named_command = *command;
	if (!named_command)
		die("no command is called '%s'; see ptrtag --help", argv[1]);
	finish(named_command->run(argc - 1, argv + 1));
}
