// SPDX-License-Identifier: MIT
#include <locale.h>
#include <stdlib.h>

#include "cli/host-option.h"
#include "cli/need-options.h"
#include "common/printable.h"
#include "common/progress.h"
#include "record.h"

/* With more arguments than this, a file that runs is only counted. */
#define FEW_FILES 8
#define MISSING_NAMES_SHOWN 12

struct inspection {
	struct host_choice hosts;
	enum host_place place;
	const char *root;
	bool shows_all, shows_named;

	size_t answers[NR_ANSWERS];
	size_t nr_read, nr_undeclared, nr_code_unread, nr_errors;
	size_t nr_without_code, nr_for_other_hosts, nr_hidden;
	json_t *errors, *skipped; /* for --json */
	json_t *shown, *missing; /* sets of names, for text */
	bool has_printed;
};

static void fail(const char *name, const char *why, void *context)
{
	struct inspection *inspection = context;

	inspection->nr_errors++;
	warn("%s: %s", name, why);
	if (json_wanted)
		json_add(inspection->errors,
			 json_pack("{so so}", "path", json_text(name), "error",
				   json_text(why)));
}

static void record_skip(struct inspection *inspection, const char *name,
			const char *why)
{
	if (json_wanted)
		json_add(inspection->skipped,
			 json_pack("{so so}", "path", json_text(name), "reason",
				   json_text(why)));
}

static void skip(const char *name, const char *why, enum skip kind,
		 void *context)
{
	struct inspection *inspection = context;

	record_skip(inspection, name, why);
	if (kind == SKIP_NO_CODE)
		inspection->nr_without_code++;
	else
		warn("%s: skipped: %s", name, why);
}

/* A member of the object that is being printed, so that no list of files is kept. */
static void print_member(const char *before, json_t *value)
{
	char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);

	printf("%s%s", before, (char *)or_out_of_memory(text));
	free(text);
	json_decref(value);
}

static void start_json(struct inspection *inspection)
{
	print_member("{\"host\": ",
		     inspection->hosts.count > 1 ?
			     json_null() :
			     json_text(inspection->hosts.reports->host));
	fputs(", \"files\": [", stdout);
}

static void hide(struct inspection *inspection,
		 const struct linked_program *linked)
{
	inspection->nr_hidden++;
	for (size_t i = 1; i < linked->nr_files; i++)
		if (!linked->files[i].program)
			require_memory(!json_object_set_new_nocheck(
				inspection->missing, linked->files[i].name,
				json_true()));
}

static void show(struct inspection *inspection, const struct record *record)
{
	if (!json_wanted && record->verdict.answer == RUNS &&
	    !inspection->shows_all &&
	    !(inspection->shows_named && record->linked->is_named)) {
		hide(inspection, record->linked);
		return;
	}
	clear_progress();
	if (json_wanted && !inspection->has_printed)
		start_json(inspection);
	if (json_wanted)
		print_member(inspection->has_printed ? ",\n" : "\n",
			     record_to_json(record));
	else
		print_record(record, inspection->shown);
	inspection->has_printed = true;
}

static void judge_on_host(struct inspection *inspection,
			  const struct linked_program *linked,
			  const struct report *host)
{
	const struct ptrtag_facts *facts = &host->found.facts;
	struct record record = { linked, host, inspection->hosts.count > 1,
				 .shows_all = inspection->shows_all };

	if (is_packed_for_other_hosts(linked, facts)) {
		inspection->nr_for_other_hosts++;
		record_skip(
			inspection, linked->files->name,
			"for another architecture, in an archive that has files for this one");
		return;
	}
	record.facts = process_facts(linked->files->program, facts);
	record.verdict = judge_linked(linked, facts, inspection->place);
	if (record.verdict.answer == AT_RISK)
		record.try_line = suggest_try(&record, inspection->place,
					      inspection->root);
	inspection->answers[record.verdict.answer]++;
	show(inspection, &record);
	free(record.try_line);
}

static void visit(const struct linked_program *linked, void *context)
{
	struct inspection *inspection = context;
	const struct program *program = linked->files->program;

	inspection->nr_read++;
	inspection->nr_undeclared += !declares_tagging(program);
	inspection->nr_code_unread += !!program->why_code_unread;
	for (size_t i = 0; i < inspection->hosts.count; i++)
		judge_on_host(inspection, linked,
			      &inspection->hosts.reports[i]);
}

static void print_missing_libraries(json_t *missing)
{
	size_t n = 0, all = json_object_size(missing);
	const char *name;
	json_t *unused;

	json_object_foreach(missing, name, unused)
		if (n++ < MISSING_NAMES_SHOWN)
			printf("%s%s",
			       n > 1 ? ", " :
				       "Libraries not found, so not examined: ",
			       printable(name).text);
	if (all > MISSING_NAMES_SHOWN)
		printf(" and %zu more", all - MISSING_NAMES_SHOWN);
	if (all)
		puts(".");
}

static void print_summary(const struct inspection *all)
{
	if (all->nr_hidden ||
	    (all->nr_read &&
	     all->nr_read * all->hosts.count + all->nr_errors > 1))
		printf("%s%zu run, %zu at risk, %zu will not run, %zu cannot tell, %zu unreadable. %zu do not declare their tagging.\n",
		       all->has_printed ? "\n" : "", all->answers[RUNS],
		       all->answers[AT_RISK], all->answers[WILL_NOT_RUN],
		       all->answers[CANNOT_TELL], all->nr_errors,
		       all->nr_undeclared);
	if (all->nr_hidden)
		puts("Examined: headers, runtimes, machine code and libraries; not code that is generated or loaded at run time. --all lists every file.");
	if (all->nr_hidden && all->nr_code_unread)
		printf("The machine code of %zu %s was not read.\n",
		       COUNTED(all->nr_code_unread, "file"));
	print_missing_libraries(all->missing);
	if (all->nr_without_code)
		printf("Skipped %zu ELF files with nothing to run, such as objects, debug files and bytecode.\n",
		       all->nr_without_code);
	if (all->nr_for_other_hosts)
		printf("Skipped %zu %s for other architectures, in archives that have files for this one.\n",
		       COUNTED(all->nr_for_other_hosts, "file"));
}

static void finish_json(struct inspection *all)
{
	if (!all->has_printed)
		start_json(all);
	print_member("\n], \"errors\": ", json_incref(all->errors));
	print_member(", \"skipped\": ", json_incref(all->skipped));
	puts("}");
}

static struct ptrtag_needs parse(struct inspection *all, int argc, char **argv)
{
	struct given_needs promises = { 0 };
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_HOST)
			add_hosts(&all->hosts, optarg, true);
		else if (option == OPTION_ROOT)
			take_once(&all->root, "--root");
		else if (option == OPTION_ALL)
			all->shows_all = true;
		else
			take_need(&promises, option);
	}
	if (optind == argc)
		die("name a file, a directory or an archive to inspect; see --help");
	all->shows_named = argc - optind <= FEW_FILES;
	all->place = all->hosts.count ? ANY_MACHINE : THIS_MACHINE;
	if (!all->hosts.count)
		add_hosts(&all->hosts, NULL, true);
	return promises.needs;
}

static int run(int argc, char **argv)
{
	struct inspection all = { .errors = json_array(),
				  .skipped = json_array(),
				  .shown = json_object(),
				  .missing = json_object() };
	struct program_visitor visitor = { visit, fail, skip, .context = &all };

	visitor.promises = parse(&all, argc, argv);
	visitor.root = all.root;
	setlocale(LC_CTYPE, "");
	visit_programs(argv + optind, (size_t)(argc - optind), &visitor);
	if (!all.nr_read && !all.nr_errors)
		die("found no executable or shared object");
	if (json_wanted)
		finish_json(&all);
	else
		print_summary(&all);
	free(all.hosts.reports);
	json_decref(all.errors);
	json_decref(all.skipped);
	json_decref(all.shown);
	json_decref(all.missing);
	return all.nr_errors ? EXIT_TROUBLE : exit_status_of(all.answers);
}

const struct command inspect_command = { INSPECT_USAGE, .run = run };
