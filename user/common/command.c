// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "command.h"

bool json_wanted;

static const struct command *running;

static void print_help(void)
{
	printf("Usage: ptrtag %s %s\n\n%s.\n\n", running->name,
	       running->arguments, running->summary);
	if (running->print_help)
		running->print_help();
	printf("%s\n"
	       "Every command takes:\n"
	       "  -J, --json            print JSON\n"
	       "  -h, --help            print its help\n"
	       "  -V, --version         print the version\n\n"
	       "Exit status: 0 yes, 1 no, 2 bad input or could not tell.\n"
	       "The manual is ptrtag(1).\n",
	       running->help);
}

void run_command(const struct command *command, int argc, char **argv)
{
	/* Jansson's parser would take a failure for bad input, or drop a character. */
	json_set_alloc_funcs(allocate_or_die, free);
	running = command;
	finish(command->run(argc, argv));
}

static _Noreturn void die_of_option(const char *word,
				    const struct option *options)
{
	for (; options->name; options++)
		if (optopt == options->val)
			die("--%s takes no value", options->name);
	if (optopt)
		die("unknown option -%c; see --help", optopt);
	die("unknown or ambiguous option %s; see --help", word);
}

int next_option(int argc, char **argv, const struct option *options)
{
	return next_option_of(argc, argv, ":" COMMON_LETTERS, options);
}

int next_option_of(int argc, char **argv, const char *letters,
		   const struct option *options)
{
	for (;;) {
		int option = getopt_long(argc, argv, letters, options, NULL);

		switch (option) {
		case 'J':
			json_wanted = true;
			break;
		case 'h':
			print_help();
			finish(EXIT_YES);
		case 'V':
			puts("ptrtag " PTRTAG_VERSION);
			finish(EXIT_YES);
		case ':':
			die("%s needs a value", argv[optind - 1]);
		case '?':
			die_of_option(argv[optind - 1], options);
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
