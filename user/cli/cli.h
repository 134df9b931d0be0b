/* SPDX-License-Identifier: MIT */
/* What every command shares: its table entry, options, errors and output. */
#ifndef PTRTAG_CLI_CLI_H
#define PTRTAG_CLI_CLI_H

#include <getopt.h>
#include <jansson.h>

#include "lib/util.h"

enum {
	EXIT_YES,
	EXIT_NO,
	EXIT_TROUBLE
};

struct command {
	const char *name;
	const char *arguments;
	const char *summary;
	const char *help; /* its own options, and examples */
	int (*run)(int argc, char **argv);
};

extern const struct command probe_command, choose_command, bench_command,
	inspect_command, ps_command, trace_command, survey_command;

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

/* Prints the help of the running command, or the list of commands. */
void print_help(void);

/* Prints one line on stderr. */
PRINTF_LIKE(1) void warn(const char *format, ...);

/* The same, and exits with EXIT_TROUBLE. */
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);

static inline void require_memory(bool had)
{
	if (!had)
		die("out of memory");
}

/* Takes the reference. */
void print_json_line(FILE *out, json_t *json);

/* The same, but indented on a terminal. */
void print_json_to(FILE *out, json_t *json);
void print_json(json_t *json);

json_t *json_mask(uint64_t mask);

/* Its name, or null. */
json_t *json_scheme(enum ptrtag_kind kind);

/* Appends, taking the reference; exits if memory ran out. */
void json_add(json_t *array, json_t *value);
void json_put(json_t *object, const char *key, json_t *value);

/* Exits with an error if stdout could not be written. */
void flush_output(void);

/* Flushes, and exits with @status. */
_Noreturn void finish(int status);

#endif
