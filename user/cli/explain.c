// SPDX-License-Identifier: MIT
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "address/pasted.h"
#include "address/readings.h"
#include "commands.h"
#include "common/printable.h"
#include "draw.h"
#include "host-option.h"
#include "program/core.h"

struct request {
	const char *host, *maps, *core, *pid;
	int pid_number;
	uint64_t value;
};

/* A pasted line may come as one argument, or as many. */
static uint64_t parse_value(char **words)
{
	char *text = copy_or_die(*words);
	struct error error;
	uint64_t value;

	while (*++words) {
		char *longer = format_or_die("%s %s", text, *words);

		free(text);
		text = longer;
	}
	if (!parse_pasted(text, &value, &error))
		die("%s", error.text);
	free(text);
	return value;
}

static struct request parse(int argc, char **argv)
{
	struct request request = { 0 };
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_HOST) {
			take_once(&request.host, "--host");
		} else if (option == OPTION_MAPS) {
			take_once(&request.maps, "--maps");
		} else if (option == OPTION_CORE) {
			take_once(&request.core, "--core");
		} else {
			take_once(&request.pid, "--pid");
			request.pid_number =
				(int)number_argument("--pid", 1, INT_MAX);
		}
	}
	if (!!request.maps + !!request.core + !!request.pid > 1)
		die("give only one of --maps, --pid and --core");
	if (optind == argc)
		die("give an address, or a line of a crash log; see --help");
	request.value = parse_value(argv + optind);
	return request;
}

static void load_core(struct mappings *mappings, const char *path,
		      const struct ptrtag_facts *host)
{
	int fd = open_input(path);
	struct error error;
	struct abi abi;

	if (fd < 0 || !read_core(fd, &abi, mappings, &error))
		die("%s: %s", path, fd < 0 ? strerror(errno) : error.text);
	close(fd);
	if (abi.native && *host->arch && fnmatch(abi.native, host->arch, 0) &&
	    fnmatch(abi.compat, host->arch, 0))
		die("%s is from %s, and the host is %s; name its host with --host",
		    path, abi.name, host->arch);
}

static void load_maps(struct mappings *mappings, const char *path)
{
	int fd = open_input(path);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	struct error error;

	if (!file || !read_mappings(file, mappings, &error))
		die("%s: %s", path, file ? error.text : strerror(errno));
	fclose(file);
}

/* Its answers would be about the wrong bits. */
static void require_mappings_fit(const struct mappings *mappings,
				 const struct ptrtag_facts *host)
{
	for (size_t i = 0; i < mappings->count; i++) {
		uint64_t start = mappings->all[i].start;

		/* x86's vsyscall page is in the kernel's half. */
		if (start > find_bit_owners(host).address && !(start >> 63))
			die("the process has a mapping at 0x%" PRIx64
			    ", which this host cannot have; name its host with --host",
			    start);
	}
}

static void print_readings(const struct readings *readings, uint64_t value,
			   const struct report *host, bool has_mappings)
{
	setlocale(LC_CTYPE, "");
	printf("0x%016" PRIx64 " on %s %s\n", value,
	       printable(*host->host ? host->host : "that host").text,
	       !readings->is_wild ?
		       "is:" :
	       has_mappings ?
		       "is wild: it is in no mapping, and no lost or added bits lead to one." :
		       "looks wild: Linux seldom maps there, and no lost or added bits explain it.");
	for_each_reading(each, readings)
		printf("  %s%s\n", each->is_guess ? "perhaps " : "",
		       printable(each->text).text);
	putchar('\n');
	draw_value(value, &host->found.facts);
	if (!has_mappings && (readings->is_wild || readings->all->is_guess))
		puts("\nThat is a guess from the bits alone. Test it with --maps, --pid or --core.");
}

static int run(int argc, char **argv)
{
	const struct request request = parse(argc, argv);
	static struct mappings mappings;
	struct readings readings;
	struct report host;
	struct error error;

	find_host(&host, request.host, false);
	if (request.maps)
		load_maps(&mappings, request.maps);
	else if (request.core)
		load_core(&mappings, request.core, &host.found.facts);
	else if (request.pid &&
		 !read_mappings_of(request.pid_number, &mappings, &error))
		die("PID %s: %s", request.pid, error.text);
	require_mappings_fit(&mappings, &host.found.facts);

	find_readings(&readings, request.value, &host.found.facts,
		      mappings.count ? &mappings : NULL);
	if (json_wanted)
		print_json(json_pack("{so so sb sb so}", "value",
				     json_mask(request.value), "host",
				     json_text(host.host), "has_mappings",
				     !!mappings.count, "wild", readings.is_wild,
				     "readings", readings_to_json(&readings)));
	else
		print_readings(&readings, request.value, &host, mappings.count);
	free_mappings(&mappings);
	return readings.is_wild ? EXIT_NO : EXIT_YES;
}

const struct command explain_command = { EXPLAIN_USAGE, .run = run };
