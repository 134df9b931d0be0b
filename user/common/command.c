// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "command.h"

bool json_wanted;

static const struct command *running;

void run_command(const struct command *command, int argc, char **argv)
{
	/* Jansson's parser would take a failure for bad input, or drop a character. */
	json_set_alloc_funcs(allocate_or_die, free);
	running = command;
	finish(command->run(argc, argv));
}

const char *option_name(int option)
{
	const struct option *each = running->options;

	while (each->name && each->val != option)
		each++;
	return each->name;
}

static _Noreturn void die_of_option(const char *word)
{
	if (option_name(optopt))
		die("--%s takes no value", option_name(optopt));
	if (optopt)
		die("unknown option -%c; see --help", optopt);
	die("unknown or ambiguous option %s; see --help", word);
}

int next_option(int argc, char **argv)
{
	for (;;) {
		int option = getopt_long(argc, argv, running->letters,
					 running->options, NULL);

		switch (option) {
		case 'J':
			json_wanted = true;
			break;
		case 'h':
			fputs(running->help, stdout);
			finish(EXIT_YES);
		case 'V':
			puts("ptrtag " PTRTAG_VERSION);
			finish(EXIT_YES);
		case ':':
			die("%s needs a value", argv[optind - 1]);
		case '?':
			die_of_option(argv[optind - 1]);
		default:
			return option;
		}
	}
}

void refuse_arguments(int argc, char **argv)
{
	if (optind < argc)
		die("unexpected argument '%s'; see --help", argv[optind]);
}

void take_once(const char **value, const char *option)
{
	if (*value)
		die("%s was given twice", option);
	*value = optarg;
}

unsigned long number_argument(const char *option, unsigned long least,
			      unsigned long most)
{
	char *end;
	unsigned long value = strtoul(optarg, &end, 10);

	if (!isdigit((unsigned char)*optarg) || *end || value < least ||
	    value > most)
		die("%s takes a whole number from %lu to %lu, not '%s'", option,
		    least, most, optarg);
	return value;
}
