// SPDX-License-Identifier: MIT
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/host-option.h"
#include "common/same-file.h"
#include "common/save.h"
#include "common/sentences.h"
#include "render.h"

#define DEFAULT_TIMEOUT 600
#define LONGEST_TIMEOUT 1000000
#define MOST_REPEATS 100000
#define LEAST_MEMORY_MIB 256
#define MOST_MEMORY_MIB (1 << 20)

/* With no link in it. To be freed. */
static char *existing(const char *option, const char *path, mode_t type)
{
	char *real = path ? realpath(path, NULL) : NULL;
	struct stat status;

	if (path && (!real || stat(real, &status)))
		die("%s %s: %s", option, path, strerror(errno));
	if (path && (status.st_mode & S_IFMT) != type)
		die("%s %s: not a %s", option, path,
		    type == S_IFDIR ? "directory" : "file");
	return real;
}

/* Returns the path of --output, or NULL. */
static const char *parse(struct try_options *try, int argc, char **argv)
{
	const char *host = NULL, *root = NULL, *kernel = NULL, *output = NULL;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_HOST)
			take_once(&host, "--host");
		else if (option == OPTION_ROOT)
			take_once(&root, "--root");
		else if (option == OPTION_KERNEL)
			take_once(&kernel, "--kernel");
		else if (option == OPTION_OUTPUT)
			take_once(&output, "--output");
		else if (option == OPTION_MEMORY)
			try->memory_mib = number_argument(
				"--memory", LEAST_MEMORY_MIB, MOST_MEMORY_MIB);
		else if (option == OPTION_REPEAT)
			try->repeat =
				number_argument("--repeat", 1, MOST_REPEATS);
		else if (option == OPTION_TIMEOUT)
			try->timeout = number_argument("--timeout", 0,
						       LONGEST_TIMEOUT);
		else
			try->compares_output = true;
	}
	try->command = argv + optind;
	if (!*try->command)
		die("give a command to try, after --; see --help");
	if (!host && (root || kernel))
		die("--root and --kernel are for a guest; give --host too");
	if (host && !find_named_host(host) &&
	    (!strcmp(host, "all") || names_a_file(host)))
		die("try boots one named host, not '%s'; ptrtag hosts lists them",
		    host);
	try->host = host ? require_named_host(host) : NULL;
	try->root = existing("--root", root, S_IFDIR);
	try->kernel = existing("--kernel", kernel, S_IFREG);
	return output;
}

static void save(const char *path, const struct try_options *options,
		 const struct try_result *result)
{
	struct output output;

	open_output(&output, path);
	if (json_wanted)
		print_json_to(output.stream, try_to_json(options, result));
	else
		print_sentences(output.stream, describe_try(options, result),
				"");
	close_output(&output);
}

static int run(int argc, char **argv)
{
	struct try_options options = { .repeat = 1,
				       .timeout = DEFAULT_TIMEOUT,
				       .memory_mib = DEFAULT_MEMORY_MIB };
	const char *path = parse(&options, argc, argv);
	bool takes_stdout = path ? names_stdout(path) : json_wanted;
	static struct try_result result;

	require_savable(path);
	for (char **word = options.command; path && *word; word++)
		if (strcmp(*word, "-") != 0)
			require_other_file(path, *word);
	options.output = takes_stdout ? STDERR_FILENO : STDOUT_FILENO;
	setlocale(LC_CTYPE, "");
	run_trial(&options, &result);

	if (!takes_stdout)
		print_sentences(stderr, describe_try(&options, &result), "");
	if (path || json_wanted)
		save(path, &options, &result);
	free_try_result(&result);
	free((char *)options.root);
	free((char *)options.kernel);
	return result.outcome == SURVIVES ? EXIT_YES :
	       result.outcome == BREAKS	  ? EXIT_NO :
					    EXIT_TROUBLE;
}

const struct command try_command = { TRY_USAGE, .run = run };
