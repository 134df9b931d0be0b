// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "binaries.h"
#include "common/print.h"

/* A word is as narrow, and a heap as tagged, as any of the files makes it. */
static void merge(struct survey *survey, const struct program *file)
{
	struct program *all = &survey->binaries;

	if (!all->is_file || file->abi.word_bits < all->abi.word_bits)
		all->abi = file->abi;
	all->is_file = true;
	all->marks |= file->marks;
	all->declares_newer |= file->declares_newer;
	for (size_t i = 0; i < file->nr_declarations; i++)
		if (!add_declaration(all, &file->declarations[i]))
			die("the binaries have over %d different ptrtag notes; survey fewer at once",
			    MAX_DECLARATIONS);
}

static void judge_on_class(struct survey *survey,
			   const struct linked_program *linked,
			   const struct host_class *class)
{
	struct class_verdict *worst = &survey->classes[class->index];
	const struct verdict verdict =
		judge_linked(linked, &class->facts, ANY_MACHINE);
	bool is_only = linked->is_named && survey->nr_binary_paths == 1;

	if (verdict.answer <= worst->answer)
		return;
	worst->answer = verdict.answer;
	free(worst->reason);
	worst->reason = format_or_die("%s%s%s",
				      is_only ? "" : linked->files->name,
				      is_only ? "" : ": ", verdict.reason);
}

static void visit(const struct linked_program *linked, void *context)
{
	struct survey *survey = context;
	bool is_used = false;

	survey->nr_binaries++;
	for (size_t i = 0; i < survey->fleet->nr_classes; i++) {
		if (is_packed_for_other_hosts(
			    linked, &survey->fleet->classes[i]->facts))
			continue;
		judge_on_class(survey, linked, survey->fleet->classes[i]);
		is_used = true;
	}
	for (size_t i = 0; is_used && i < linked->nr_files; i++) {
		if (linked->files[i].program)
			merge(survey, linked->files[i].program);
		else
			require_memory(!json_object_set_new_nocheck(
				survey->missing_libraries,
				linked->files[i].name, json_true()));
	}
}

static void fail(const char *name, const char *why, void *context)
{
	struct survey *survey = context;

	warn("%s: %s", name, why);
	survey->nr_unreadable_binaries++;
}

static void skip(const char *name, const char *why, enum skip kind,
		 void *context)
{
	(void)context;
	if (kind == SKIP_UNREAD)
		warn("%s: skipped: %s", name, why);
}

void judge_binaries(struct survey *survey, char *const *paths, size_t nr_paths,
		    struct program_visitor visitor)
{
	visitor.visit = visit;
	visitor.fail = fail;
	visitor.skip = skip;
	visitor.context = survey;
	survey->nr_binary_paths = nr_paths;
	visit_programs(paths, nr_paths, &visitor);
	if (!survey->nr_binaries)
		die("--binary: found no executable or shared object");
}
