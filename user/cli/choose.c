// SPDX-License-Identifier: MIT
#include <locale.h>

#include "alternatives.h"
#include "common/printable.h"
#include "draw.h"
#include "host-option.h"
#include "need-options.h"
#include "verdict/verdict.h"

/* All that is shown, in either form. */
struct choice {
	const char *host;
	struct ptrtag_needs needs;
	struct scheme_verdict verdict;
	struct ptrtag_scheme scheme; /* its kind is 0 if nothing fits */
	struct ptrtag_verdict reasons[PTRTAG_LAST_KIND + 1]; /* by kind */
	uint64_t may_be_set;
	struct advice advice;
	const char *caveat;
};

static void make_choice(struct choice *choice, const struct program *program,
			const struct verdict *verdict,
			const struct report *host)
{
	const struct ptrtag_needs *needs = &program->declarations->needs;
	const struct ptrtag_facts *facts = &host->found.facts;

	*choice = (struct choice){ host->host, *needs, *verdict->schemes,
				   .scheme = { 0 } };
	ptrtag_choose_among(facts, needs, PTRTAG_KIND_BIT(choice->verdict.kind),
			    &choice->scheme);
	for_each_kind(kind) {
		ptrtag_explain(facts, needs, kind, &choice->reasons[kind]);
		choice->may_be_set = choice->reasons[kind].may_be_set;
	}
	if (!choice->verdict.kind)
		choice->advice = find_least_changes(needs, facts, 1);
	else if (!needs_ask_something(needs))
		choice->advice = find_most_that_fits(needs, facts, 1);
	choice->caveat = find_caveat(needs, &choice->advice, facts);
}

static void print_schemes(const struct choice *choice, const char *host)
{
	enum ptrtag_kind chosen = choice->scheme.kind;

	printf("%s is safe on %s for %s",
	       chosen ? ptrtag_kind_name(chosen) : "No scheme", host,
	       needs_to_options(&choice->needs).text);
	if (chosen) {
		printf(":\nit %s.\n\n", choice->reasons[chosen].reason);
		draw_scheme(choice->scheme, choice->may_be_set);
		printf("\nThe other schemes:\n");
	} else {
		puts(".\n");
	}

	for_each_kind(kind) {
		const struct ptrtag_verdict *why = &choice->reasons[kind];

		if (kind != chosen)
			printf("  %-10s %s\n", ptrtag_kind_name(kind),
			       why->obstacle ? why->reason : "also safe");
	}
	if (chosen)
		printf("\nUp to %d tag bits fit beside the other needs.\n",
		       choice->verdict.max_tag_bits);
}

static void print_choice(const struct choice *choice)
{
	bool is_asked = needs_ask_something(&choice->needs);
	struct printable host;

	setlocale(LC_CTYPE, "");
	host = printable(*choice->host ? choice->host : "that host");
	if (is_asked)
		print_schemes(choice, host.text);
	else
		printf("No tag bits or values were asked of %s.\n", host.text);
	if (!is_asked || !choice->verdict.kind)
		print_alternatives(stdout, &choice->advice);
	if (choice->caveat)
		puts(choice->caveat);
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
		const struct ptrtag_verdict *verdict = &choice->reasons[kind];

		json_add(array,
			 json_pack("{ss sb ss? ss so}", "name",
				   ptrtag_kind_name(kind), "safe",
				   !verdict->obstacle, "obstacle",
				   verdict->obstacle, "reason", verdict->reason,
				   "lost", json_mask(verdict->lost)));
	}
	return array;
}

static json_t *choice_to_json(const struct choice *choice)
{
	json_t *json = json_object();

	json_put(json, "scheme", json_scheme(choice->verdict.kind));
	json_put(json, "host", json_text(choice->host));
	json_put(json, "needs", needs_to_json(&choice->needs));
	json_put(json, "may_be_set", json_mask(choice->may_be_set));
	json_put(json, "max_tag_bits",
		 json_count_or_null(choice->verdict.max_tag_bits));
	json_put(json, "layout",
		 layout_to_json(choice->scheme, choice->may_be_set));
	json_put(json, "schemes", verdicts_to_json(choice));
	json_put(json, "would_fit", alternatives_to_json(&choice->advice));
	json_put(json, "caveat", json_pack("s?", choice->caveat));
	return json;
}

static int run(int argc, char **argv)
{
	struct given_needs given = { 0 };
	struct program program = { 0 };
	const char *host = NULL;
	struct verdict verdict;
	struct report report;
	struct choice choice;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_HOST)
			take_once(&host, "--host");
		else
			take_need(&given, option);
	}
	refuse_arguments(argc, argv);

	apply_given_needs(&program, &given);
	find_host(&report, host, false);
	verdict = judge(&program, &report.found.facts,
			host ? ANY_MACHINE : THIS_MACHINE);
	make_choice(&choice, &program, &verdict, &report);
	if (json_wanted)
		print_json(choice_to_json(&choice));
	else
		print_choice(&choice);
	return verdict.answer == RUNS ? EXIT_YES : EXIT_NO;
}

const struct command choose_command = { CHOOSE_USAGE, .run = run };
