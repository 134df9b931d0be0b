// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <locale.h>
#include <malloc.h>
#include <sys/param.h>

#include "verdict/verdict.h"
#include "commands.h"
#include "host-option.h"
#include "program/needs.h"
#include "common/printable.h"
#include "common/walk.h"
#include "common/save.h"

#define KEPT_HEAP_BYTES (32 << 20)

struct inspection {
	struct host_choice hosts;
	enum host_place place;
	json_t *files, *errors, *skipped;
	size_t answers[NR_ANSWERS], nr_read, nr_undeclared, nr_errors;
	size_t nr_without_code;
};

static void print_declaration(const struct program *program, size_t i,
			      enum ptrtag_kind scheme)
{
	const struct declaration *declared = &program->declarations[i];

	printf("  needs %s", needs_to_options(&declared->needs).text);
	if (declared->fixed)
		printf("; fixed to %s, layout 0x%016" PRIx64,
		       ptrtag_kind_name(declared->fixed),
		       declared_layout(program, declared));
	else if (scheme)
		printf("; would use %s", ptrtag_kind_name(scheme));
	putchar('\n');
}

/* @host is NULL if there is only one. */
static void print_file(const char *path, const char *host,
		       const struct program *program,
		       const struct verdict *verdict)
{
	uint64_t page = program->max_page_size;

	fputs(printable(path).text, stdout);
	if (host)
		printf(" on %s", printable(host).text);
	printf(": %s%s%s\n", answer_name(verdict->answer),
	       *verdict->reason ? ": " : "", printable(verdict->reason).text);
	printf("  %s %s; pages up to %" PRIu64 " %s", program->abi.name,
	       program->is_executable ? "program" : "shared object",
	       page < 1024 ? page : page / 1024, page < 1024 ? "bytes" : "KiB");
	for (enum mark mark = 0; mark < NR_MARKS; mark++)
		if (program->marks & 1U << mark)
			printf("; %s", mark_name(mark));
	printf("; tagging %s\n", tagging_name(program, verdict));
	for (size_t i = 0; i < program->nr_declarations; i++)
		print_declaration(program, i, verdict->schemes[i].kind);
}

static json_t *declarations_to_json(const struct program *program,
				    const struct verdict *verdict)
{
	json_t *array = json_array();

	for (size_t i = 0; i < program->nr_declarations; i++) {
		const struct declaration *declared = &program->declarations[i];
		uint64_t layout = declared_layout(program, declared);

		json_add(array,
			 json_pack("{so so so so}", "needs",
				   needs_to_json(&declared->needs), "fixed",
				   json_scheme(declared->fixed), "layout_id",
				   layout ? json_mask(layout) : json_null(),
				   "scheme",
				   json_scheme(verdict->schemes[i].kind)));
	}
	return array;
}

static json_t *file_to_json(const char *path, const struct program *program,
			    const struct verdict *verdict)
{
	json_t *marks = json_array();

	for (enum mark mark = 0; mark < NR_MARKS; mark++)
		if (program->marks & 1U << mark)
			json_add(marks, json_string(mark_name(mark)));
	return json_pack("{so ss so ss ss si si ss ss sI so so}", "path",
			 json_text(path), "verdict",
			 answer_name(verdict->answer), "reason",
			 json_text_or_null(verdict->reason), "tagging",
			 tagging_name(program, verdict), "abi",
			 program->abi.name, "machine", program->abi.machine,
			 "word_bits", program->abi.word_bits, "byte_order",
			 program->abi.big_endian ? "big" : "little", "type",
			 program->is_executable ? "program" : "shared object",
			 "max_page_size", (json_int_t)program->max_page_size,
			 "marks", marks, "declarations",
			 declarations_to_json(program, verdict));
}

static void fail(const char *path, const char *why, void *context)
{
	struct inspection *inspection = context;

	inspection->nr_errors++;
	warn("%s: %s", path, why);
	if (json_wanted)
		json_add(inspection->errors,
			 json_pack("{so so}", "path", json_text(path), "error",
				   json_text(why)));
}

static void record_skip(struct inspection *inspection, const char *path,
			const char *why)
{
	if (json_wanted)
		json_add(inspection->skipped,
			 json_pack("{so so}", "path", json_text(path), "reason",
				   json_text(why)));
}

static void skip_link(const char *path, const char *why, void *inspection)
{
	warn("%s: skipped: %s", path, why);
	record_skip(inspection, path, why);
}

static void judge_on_host(struct inspection *inspection, const char *path,
			  const struct program *program,
			  const struct report *host)
{
	struct verdict verdict =
		judge(program, &host->found.facts, inspection->place);
	const char *name = inspection->hosts.count > 1 ? host->host : NULL;
	json_t *json;

	inspection->answers[verdict.answer]++;
	if (!json_wanted) {
		print_file(path, name, program, &verdict);
		return;
	}
	json = file_to_json(path, program, &verdict);
	if (name)
		json_put(json, "host", json_text(name));
	json_add(inspection->files, json);
}

static void visit(const char *path, bool named, void *context)
{
	struct inspection *inspection = context;
	struct error error;
	struct program program;
	enum reading reading = load_program(path, &program, &error);

	if (reading != READ_WHOLE) {
		if (named || reading == READ_FAILED) {
			fail(path, error.text, context);
		} else if (reading == READ_NO_CODE) {
			inspection->nr_without_code++;
			record_skip(inspection, path, error.text);
		}
		return;
	}
	inspection->nr_read++;
	inspection->nr_undeclared += !declares_tagging(&program);
	for (size_t i = 0; i < inspection->hosts.count; i++)
		judge_on_host(inspection, path, &program,
			      &inspection->hosts.reports[i]);
}

static int run(int argc, char **argv)
{
	static const struct option options[] = { { "host", required_argument,
						   NULL, FIRST_LONG_OPTION },
						 COMMON_OPTIONS };
	struct inspection all = { .files = json_array(),
				  .errors = json_array(),
				  .skipped = json_array() };

	while (next_option(argc, argv, options) != -1)
		add_hosts(&all.hosts, optarg, true);
	if (optind == argc)
		die("name a file or a directory to inspect; see --help");
	all.place = all.hosts.count ? ANY_MACHINE : THIS_MACHINE;
	if (!all.hosts.count)
		add_hosts(&all.hosts, NULL, true);
	setlocale(LC_CTYPE, "");
	/*
	 * Keep freed memory, so that reading the next file's tables takes no
	 * new page faults.
	 */
	mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES);
	mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);

	for (int i = optind; i < argc; i++)
		walk(argv[i], &(struct walker){ visit, fail, skip_link,
						.context = &all });
	if (!all.nr_read && !all.nr_errors)
		die("found no executable or shared object");
	if (json_wanted)
		print_json(json_pack("{so sO sO sO}", "host",
				     all.hosts.count > 1 ?
					     json_null() :
					     json_text(all.hosts.reports->host),
				     "files", all.files, "errors", all.errors,
				     "skipped", all.skipped));
	else if (all.nr_read &&
		 all.nr_read * all.hosts.count + all.nr_errors > 1)
		printf("\n%zu run, %zu will not run, %zu cannot tell, %zu unreadable. %zu do not declare their tagging.\n",
		       all.answers[RUNS], all.answers[WILL_NOT_RUN],
		       all.answers[CANNOT_TELL], all.nr_errors,
		       all.nr_undeclared);
	if (!json_wanted && all.nr_without_code)
		printf("Skipped %zu ELF files with nothing to run, such as objects, debug files and bytecode.\n",
		       all.nr_without_code);
	free(all.hosts.reports);
	json_decref(all.skipped);
	json_decref(all.files);
	json_decref(all.errors);

	if (all.nr_errors || all.answers[CANNOT_TELL])
		return EXIT_TROUBLE;
	return all.answers[WILL_NOT_RUN] ? EXIT_NO : EXIT_YES;
}

const struct command inspect_command = {
	.name = "inspect",
	.arguments = "[--host HOST]... FILE...",
	.summary =
		"Say what ELF files assume, and whether that holds on a host",
	.help = "A directory stands for the executables and shared objects below it.\n"
		"\nOptions:\n"
		"  --host HOST           a saved report, - for stdin, a name from ptrtag hosts,\n"
		"                        or all of those; may be repeated\n"
		"\nExample:\n"
		"  ptrtag inspect --host arm64-16k /opt/app\n",
	.run = run,
};
