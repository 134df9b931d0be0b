/* SPDX-License-Identifier: MIT */
/* What every command shares: its table entry, its help, and reading its options. */
#ifndef PTRTAG_COMMON_COMMAND_H
#define PTRTAG_COMMON_COMMAND_H

#include <getopt.h>
#include <usage.h>

#include "json.h"
#include "print.h"

/* All but .run come from cli/help.txt, through a macro of <usage.h> such as PROBE_USAGE. */
struct command {
	const char *name;
	const char *help;
	const char *letters; /* these two are for getopt_long() */
	const struct option *options;
	int (*run)(int argc, char **argv);
};

/* @argv starts with the command's name. It exits with the command's status. */
_Noreturn void run_command(const struct command *command, int argc,
			   char **argv);

/* Set by --json, which every command has. */
extern bool json_wanted;

/*
 * The next of the command's own options, as a letter or an OPTION_ number; or -1. It
 * handles the common ones, and exits on a bad one.
 */
int next_option(int argc, char **argv);

/* The name of the running command's @option, less its dashes. */
const char *option_name(int option);

/* Exits if anything follows the options. */
void refuse_arguments(int argc, char **argv);

/* Keeps optarg, and exits if the option was given before. */
void take_once(const char **value, const char *option);

unsigned long number_argument(const char *option, unsigned long least,
			      unsigned long most);

#endif
