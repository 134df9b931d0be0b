// SPDX-License-Identifier: MIT
#include <locale.h>
#include <stdlib.h>

#include "assumption-options.h"
#include "common/printable.h"
#include "draw.h"
#include "host-option.h"
#include "remedies.h"
#include "verdict/verdict.h"

struct check {
	struct program program;
	struct host_choice hosts;
	struct ptrtag_facts *facts; /* of each host */
	size_t answers[NR_ANSWERS];
};

static const char *yes_or_no(enum answer answer)
{
	return answer == RUNS	     ? "yes" :
	       answer == CANNOT_TELL ? "cannot tell" :
				       "no";
}

static enum answer overall(const struct check *check)
{
	return check->answers[CANNOT_TELL]  ? CANNOT_TELL :
	       check->answers[WILL_NOT_RUN] ? WILL_NOT_RUN :
					      RUNS;
}

static struct verdict verdict_on(const struct check *check, size_t host)
{
	return judge(&check->program, &check->facts[host], ANY_MACHINE);
}

static struct printable name_of(const struct check *check, size_t host)
{
	const char *name = check->hosts.reports[host].host;

	return printable(*name ? name : "that host");
}

static void print_one_host(const struct check *check)
{
	static const char *const headlines[NR_ANSWERS][2] = {
		[RUNS] = { "Yes:", "holds" },
		[CANNOT_TELL] = { "Cannot tell whether", "holds" },
		[WILL_NOT_RUN] = { "No:", "does not hold" },
	};
	const char *const *headline = headlines[overall(check)];
	const struct program *program = &check->program;

	printf("%s %s %s on %s.\n", headline[0],
	       assumptions_to_options(program).text, headline[1],
	       name_of(check, 0).text);
	for_each_assumption(each, program) {
		struct assumption_verdict verdict = judge_assumption(
			each, &program->promises, check->facts);

		if (verdict.answer)
			printf("The program %s, but %s.\n",
			       describe_assumption(each).text, verdict.reason);
		if (each->kind == KEEPS_BITS)
			draw_kept_bits(&verdict, each->value);
	}
}

static void print_row(const struct check *check, size_t host)
{
	const struct program *program = &check->program;
	const struct remedies remedies =
		find_remedies(program, &check->facts[host], 1);
	const char *separator = "  ";

	printf("%-14s %s", name_of(check, host).text,
	       yes_or_no(verdict_on(check, host).answer));
	for_each_assumption(each, program) {
		struct assumption_verdict verdict = judge_assumption(
			each, &program->promises, &check->facts[host]);

		if (!verdict.answer)
			continue;
		printf("%s%s", separator, verdict.reason);
		separator = "; ";
	}
	if (remedies.has_promises)
		printf("; yes with %s",
		       promises_to_options(&remedies.promises).text);
	putchar('\n');
}

static void print_table(const struct check *check)
{
	const struct options_text options =
		assumptions_to_options(&check->program);
	size_t all = check->hosts.count;

	if (check->answers[CANNOT_TELL])
		printf("Cannot tell whether %s holds on %zu of %zu hosts.\n",
		       options.text, check->answers[CANNOT_TELL], all);
	if (check->answers[WILL_NOT_RUN])
		printf("No: %s does not hold on %zu of %zu hosts.\n",
		       options.text, check->answers[WILL_NOT_RUN], all);
	if (check->answers[RUNS] == all)
		printf("Yes: %s holds on all %zu hosts.\n", options.text, all);
	putchar('\n');
	for (size_t i = 0; i < all; i++)
		print_row(check, i);
}

static json_t *host_to_json(const struct check *check, size_t host)
{
	const struct program *program = &check->program;
	const struct verdict verdict = verdict_on(check, host);
	json_t *assumptions = json_array();

	for_each_assumption(each, program)
		json_add(assumptions,
			 judged_assumption_to_json(each, &program->promises,
						   &check->facts[host]));
	return json_pack("{so ss so so so}", "host",
			 json_text(check->hosts.reports[host].host), "verdict",
			 yes_or_no(verdict.answer), "reason",
			 json_text_or_null(verdict.reason), "assumptions",
			 assumptions, "would_work",
			 remedies_to_json(program, &check->facts[host], 1));
}

static json_t *check_to_json(const struct check *check)
{
	json_t *hosts = json_array();

	for (size_t i = 0; i < check->hosts.count; i++)
		json_add(hosts, host_to_json(check, i));
	return json_pack("{ss so so}", "verdict", yes_or_no(overall(check)),
			 "hosts", hosts, "would_work",
			 remedies_to_json(&check->program, check->facts,
					  check->hosts.count));
}

static void parse(struct check *check, int argc, char **argv)
{
	struct given_assumptions given = { 0 };
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_HOST)
			add_hosts(&check->hosts, optarg, false);
		else
			take_assumption(&given, option);
	}
	refuse_arguments(argc, argv);
	apply_given_assumptions(&check->program, &given);
	if (!check->program.nr_assumptions)
		die("say what the program assumes, such as --pointer-bits 48; see --help");
	if (!check->hosts.count)
		add_hosts(&check->hosts, NULL, false);
}

static int run(int argc, char **argv)
{
	static struct check check;

	check = (struct check){ 0 };
	parse(&check, argc, argv);
	check.facts = or_out_of_memory(
		calloc(check.hosts.count, sizeof(*check.facts)));
	for (size_t i = 0; i < check.hosts.count; i++) {
		check.facts[i] = check.hosts.reports[i].found.facts;
		check.answers[verdict_on(&check, i).answer]++;
	}

	if (json_wanted) {
		print_json(check_to_json(&check));
	} else {
		setlocale(LC_CTYPE, "");
		(check.hosts.count > 1 ? print_table : print_one_host)(&check);
		print_remedies(stdout, &check.program, check.facts,
			       check.hosts.count);
	}
	free(check.facts);
	free(check.hosts.reports);
	free_program(&check.program);
	return exit_status_of(check.answers);
}

const struct command check_command = { CHECK_USAGE, .run = run };
