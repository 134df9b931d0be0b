/* SPDX-License-Identifier: MIT */
/* What every command shares: its table entry, its help, and reading its options. */
#ifndef PTRTAG_COMMON_COMMAND_H
#define PTRTAG_COMMON_COMMAND_H

#include <getopt.h>

#include "json.h"
#include "print.h"

struct command {
	const char *name;
	const char *arguments;
	const char *summary;
	void (*print_help)(
		void); /* if set, for a part that comes before .help */
	const char *help; /* its own options, and examples */
	int (*run)(int argc, char **argv);
};

/* @argv starts with the command's name. It exits with the command's status. */
_Noreturn void run_command(const struct command *command, int argc,
			   char **argv);

/* Set by --json, which every command has. */
extern bool json_wanted;

/* Ends every table of options. */
/* clang-format off */
#define COMMON_OPTIONS                         \
	{ "json", no_argument, NULL, 'J' },    \
	{ "help", no_argument, NULL, 'h' },    \
	{ "version", no_argument, NULL, 'V' }, \
	{ 0 }
/* clang-format on */

/* Long options without a letter count up from here. */
#define FIRST_LONG_OPTION 256

/*
 * The next of the command's own options, or -1. It handles the common ones,
 * and exits on a bad one.
 */
int next_option(int argc, char **argv, const struct option *options);

/* The same, with getopt's string of @letters. */
#define COMMON_LETTERS "JhV"
int next_option_of(int argc, char **argv, const char *letters,
		   const struct option *options);

/* Exits if anything follows the options. */
void refuse_arguments(int argc, char **argv);

/* Keeps optarg, and exits if the option was given before. */
void take_once(const char **value, const char *option);

unsigned long number_argument(const char *option, unsigned long least,
			      unsigned long most);

#endif
