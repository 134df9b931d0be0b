// SPDX-License-Identifier: MIT
#include <locale.h>

#include "draw.h"
#include "host.h"
#include "needs.h"
#include "report/choice.h"
#include "report/printable.h"
#include "save.h"

/* For the needs, or for one of the changes that are suggested; or NULL. */
static const char *caveat_of(const struct choice *choice,
			     const struct ptrtag_facts *host)
{
	const char *caveat = window_caveat(host, &choice->needs);

	for (size_t i = 0; !caveat && i < choice->nr_alternatives; i++)
		caveat = window_caveat(host, &choice->alternatives[i].needs);
	return caveat;
}

static void print_offers(const struct choice *choice, const char *host)
{
	printf("No tag bits or values were asked of %s.\n",
	       *host ? printable(host).text : "that host");
	print_alternatives(stdout, choice->alternatives,
			   choice->nr_alternatives);
}

static void print_choice(const struct choice *choice, const char *host)
{
	enum ptrtag_kind chosen = choice->scheme.kind;
	const struct ptrtag_verdict *verdict = &choice->verdicts[chosen];

	printf("%s is safe on %s for %s",
	       chosen ? ptrtag_kind_name(chosen) : "No scheme",
	       *host ? printable(host).text : "that host",
	       needs_to_options(&choice->needs).text);
	if (chosen) {
		printf(":\nit %s.\n\n", verdict->reason);
		draw_scheme(choice->scheme, verdict->may_be_set,
			    choice->needs.pool_bits);
		printf("\nThe other schemes:\n");
	} else {
		puts(".\n");
	}

	for_each_kind(kind) {
		verdict = &choice->verdicts[kind];
		if (kind != chosen)
			printf("  %-10s %s\n", ptrtag_kind_name(kind),
			       verdict->obstacle ? verdict->reason :
						   "also safe");
	}

	if (chosen)
		printf("\nUp to %d tag bits fit beside the other needs.\n",
		       choice->max_tag_bits);
	else
		print_alternatives(stdout, choice->alternatives,
				   choice->nr_alternatives);
}

static json_t *layout_to_json(struct ptrtag_scheme s, uint64_t may_be_set)
{
	if (!s.kind)
		return json_null();
	return json_pack("{so si si si si si so ss}", "id", json_mask(s.id),
			 "word_bits", s.word_bits, "tag_bits", s.tag_bits,
			 "tag_shift", s.tag_shift, "ptr_shift", s.ptr_shift,
			 "int_bits", s.int_bits, "kept", json_mask(s.kept),
			 "picture", picture_of_pointer(s, may_be_set).bits);
}

static json_t *verdicts_to_json(const struct choice *choice)
{
	json_t *array = json_array();

	for_each_kind(kind) {
		const struct ptrtag_verdict *verdict = &choice->verdicts[kind];

		json_add(array,
			 json_pack("{ss sb ss? ss so}", "name",
				   ptrtag_kind_name(kind), "safe",
				   !verdict->obstacle, "obstacle",
				   verdict->obstacle, "reason", verdict->reason,
				   "lost", json_mask(verdict->lost)));
	}
	return array;
}

static json_t *choice_to_json(const struct choice *choice, const char *host,
			      const char *caveat)
{
	uint64_t may_be_set = choice->verdicts[PTRTAG_LOW_BITS].may_be_set;
	struct ptrtag_scheme s = choice->scheme;
	json_t *json = json_object();

	json_put(json, "scheme", json_scheme(s.kind));
	json_put(json, "host", json_text(host));
	json_put(json, "needs", needs_to_json(&choice->needs));
	json_put(json, "may_be_set", json_mask(may_be_set));
	json_put(json, "max_tag_bits",
		 choice->max_tag_bits < 0 ? json_null() :
					    json_integer(choice->max_tag_bits));
	json_put(json, "layout", layout_to_json(s, may_be_set));
	json_put(json, "schemes", verdicts_to_json(choice));
	json_put(json, "would_fit",
		 alternatives_to_json(choice->alternatives,
				      choice->nr_alternatives));
	json_put(json, "caveat", json_pack("s?", caveat));
	return json;
}

static int run(int argc, char **argv)
{
	enum {
		OPTION_HOST = FIRST_OPTION_AFTER_NEEDS
	};
	static const struct option options[] = { NEEDS_OPTIONS,
						 { "host", required_argument,
						   NULL, OPTION_HOST },
						 COMMON_OPTIONS };
	struct ptrtag_needs needs = { 0 };
	const char *path = NULL, *caveat;
	struct report report;
	struct choice choice;
	int option;

	while ((option = next_option(argc, argv, options)) != -1) {
		if (option != OPTION_HOST)
			apply_need(&needs, option);
		else
			take_once(&path, "--host");
	}
	refuse_arguments(argc, argv);

	require_other_file(NULL, path);
	find_host(&report, path, false);
	if (!make_choice(&choice, &report.found.facts, &needs))
		die("word_bits is %u, not 32 or 64",
		    report.found.facts.word_bits);

	caveat = caveat_of(&choice, &report.found.facts);
	setlocale(LC_CTYPE, "");
	if (json_wanted)
		print_json(choice_to_json(&choice, report.host, caveat));
	else if (needs_ask_something(&needs))
		print_choice(&choice, report.host);
	else
		print_offers(&choice, report.host);
	if (caveat && !json_wanted)
		puts(caveat);
	return choice.scheme.kind ? EXIT_YES : EXIT_NO;
}

const struct command choose_command = {
	.name = "choose",
	.arguments = "NEEDS [--host REPORT]",
	.summary =
		"Pick a safe scheme, draw it, and say why others are refused",
	.help = NEEDS_HELP
	"\nOptions:\n"
	"  --host REPORT         choose for the host of a saved report; - is stdin\n"
	"\nExample:\n"
	"  ptrtag choose --tag-bits 16 --align 8 --host host.json\n",
	.run = run,
};
