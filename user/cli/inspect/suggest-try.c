// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/utsname.h>

#include "common/print.h"
#include "common/shell-word.h"
#include "host/named.h"
#include "record.h"

/* The record's own, or else one that puts the file at risk in the same way. */
static const char *stand_in(const struct record *record)
{
	const char *found = "HOST";
	struct report report;

	for_each(host, named_hosts) {
		struct verdict verdict;

		if (!strcmp(host->name, record->host->host))
			return host->name;
		load_named_host(&report, host);
		verdict = judge_linked(record->linked, &report.found.facts,
				       ANY_MACHINE);
		if (!strcmp(verdict.reason, record->verdict.reason))
			return host->name;
		if (verdict.answer == AT_RISK && !strcmp(found, "HOST"))
			found = host->name;
	}
	return found;
}

static bool needs_a_root(const struct record *record)
{
	const struct program *program = record->linked->files->program;
	struct utsname system;

	return record->linked->is_in_own_system ||
	       ((program->interpreter || !program->is_executable) &&
		!uname(&system) &&
		strcmp(system.machine, record->host->found.facts.arch) != 0);
}

char *suggest_try(const struct record *record, enum host_place place,
		  const char *root)
{
	const struct linked_program *linked = record->linked;
	const char *name = linked->files->name;
	bool is_packed = linked->nr_packed_abis;
	bool is_runnable = linked->files->program->is_executable && !is_packed;
	char *path, *word,
		*tree = shell_word(root && !is_packed ? root : "DIR"), *command;

	if (root && is_runnable && linked->path_in_root)
		name = linked->path_in_root;
	path = format_or_die("%s%s", strchr(name, '/') ? "" : "./", name);
	word = shell_word(path);
	command = format_or_die("ptrtag try%s%s%s%s -- %s",
				place == THIS_MACHINE ? "" : " --host ",
				place == THIS_MACHINE ? "" : stand_in(record),
				needs_a_root(record) ? " --root " : "",
				needs_a_root(record) ? tree : "",
				is_runnable ? word : "PROGRAM");
	free(tree);
	free(word);
	free(path);
	return command;
}
