// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "common/json.h"
#include "common/print.h"
#include "common/printable.h"
#include "record.h"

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

static void print_traits(const struct program *program,
			 const struct verdict *verdict)
{
	uint64_t page = program->max_page_size;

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

static void print_site(const struct site *site)
{
	printf("    0x%" PRIx64, site->address);
	if (site->function)
		printf(" in %s", printable(site->function).text);
	if (site->source)
		printf(" at %s:%d", printable(site->source).text, site->line);
	putchar('\n');
}

/* Those with names come first, as they tell more. */
static void print_sites(const struct program *program,
			const struct assumption *assumption, size_t most)
{
	size_t printed = 0;

	for (int is_named = true; is_named >= false; is_named--)
		for_each_site(site, program)
			if (printed < most && shows(site, assumption) &&
			    (site->function || site->source) == is_named) {
				print_site(site);
				printed++;
			}
	if (printed == most && assumption->nr_sites > most)
		printf("    and %zu more; --all lists them\n",
		       assumption->nr_sites - most);
}

static void print_evidence(const struct record *record,
			   const struct linked_file *file, json_t *shown)
{
	bool is_repeated = json_object_get(shown, file->real_name);

	for_each_assumption(each, file->program) {
		if (!judge_assumption(each, &file->program->promises,
				      &record->facts)
			     .answer)
			continue;
		printf("  ");
		if (file != record->linked->files)
			printf("%s: ", printable(file->name).text);
		printf("%s %s", each->who, describe_assumption(each).text);
		if (each->nr_sites)
			printf(", in %zu %s%s\n",
			       COUNTED(each->nr_sites, "place"),
			       is_repeated ? " (see above)" : ":");
		else
			printf(": %s\n", each->why);
		if (!is_repeated)
			print_sites(file->program, each,
				    record->shows_all ? SIZE_MAX :
							PLACES_SHOWN);
		require_memory(!json_object_set_new_nocheck(
			shown, file->real_name, json_true()));
	}
}

/* Returns how many libraries were read. */
static size_t print_missing(const struct linked_program *linked)
{
	size_t missing = 0;

	for (size_t i = 1; i < linked->nr_files; i++)
		if (!linked->files[i].program)
			printf("%s%s",
			       missing++ ?
				       ", " :
				       "  not found or not read, so not examined: ",
			       printable(linked->files[i].name).text);
	if (missing)
		putchar('\n');
	return linked->nr_files - 1 - missing;
}

static void print_examined(const struct program *program, size_t libraries)
{
	printf("  examined: its headers, runtimes%s",
	       program->why_code_unread ? "" : " and machine code");
	if (libraries)
		printf(", and %zu %s", libraries,
		       libraries == 1 ? "library" : "libraries");
	printf("\n  not examined: code that it generates or loads as it runs");
	if (program->why_code_unread)
		printf("; its machine code, as %s", program->why_code_unread);
	putchar('\n');
}

void print_record(const struct record *record, json_t *shown)
{
	const struct linked_program *linked = record->linked;
	const struct verdict *verdict = &record->verdict;
	size_t libraries;

	fputs(printable(linked->files->name).text, stdout);
	if (record->names_host)
		printf(" on %s", printable(record->host->host).text);
	printf(": %s%s%s\n", answer_name(verdict->answer),
	       *verdict->reason ? ": " : "", printable(verdict->reason).text);
	print_traits(linked->files->program, verdict);
	if (verdict->answer == WILL_NOT_RUN)
		return;
	for (size_t i = 0; i < linked->nr_files; i++)
		if (verdict->answer == AT_RISK && linked->files[i].program)
			print_evidence(record, &linked->files[i], shown);
	libraries = print_missing(linked);
	if (record->try_line)
		printf("  to settle it: %s\n",
		       printable(record->try_line).text);
	if (verdict->answer == RUNS)
		print_examined(linked->files->program, libraries);
}
