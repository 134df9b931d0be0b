// SPDX-License-Identifier: MIT
#include "commands.h"
#include "host-option.h"
#include "lib/bit-ranges.h"
#include "report-text.h"

static void print_row(const struct named_host *host)
{
	const struct ptrtag_facts *facts;
	struct report report;
	char widths[24];

	load_named_host(&report, host);
	facts = &report.found.facts;
	snprintf(widths, sizeof(widths),
		 facts->user_bits_max == facts->user_bits_default ? "%u" :
								    "%u; %u",
		 facts->user_bits_max, facts->user_bits_default);
	printf("%-12s %3uK %-6s %-6s %4d  %s\n", host->name,
	       facts->page_size >> 10, widths,
	       facts->heap_tag_mask ?
		       ptrtag_bit_ranges(facts->heap_tag_mask).text :
		       "-",
	       ptrtag_max_tag_bits(facts, &(struct ptrtag_needs){ .align = 8 }),
	       host->where);
}

static void print_table(void)
{
	puts("NAME         PAGE BITS   HEAP   FREE  WHERE");
	for_each(host, named_hosts)
		print_row(host);
	puts("\nBITS: the widest address; the default one. HEAP: the bits that it may tag.\n"
	     "FREE: the most tag bits for an 8-aligned pointer.");
}

static void print_one(const struct named_host *host)
{
	struct report report;

	load_named_host(&report, host);
	printf("%s: %s.\n%s the test guest %s, on Linux %s.\n\n", host->name,
	       host->where,
	       host->changes ? "It is derived from the report of" :
			       "It was reported by",
	       host->guest, report.kernel);
	print_facts(stdout, &report);
}

static int run(int argc, char **argv)
{
	const struct named_host *only = NULL;

	next_option(argc, argv);
	if (optind < argc)
		only = require_named_host(argv[optind++]);
	refuse_arguments(argc, argv);

	if (json_wanted) {
		for_each(host, named_hosts)
			if (!only || host == only)
				print_json_line(stdout,
						named_host_to_json(host));
	} else if (only) {
		print_one(only);
	} else {
		print_table();
	}
	return EXIT_YES;
}

const struct command hosts_command = { HOSTS_USAGE, .run = run };
