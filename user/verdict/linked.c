// SPDX-License-Identifier: MIT
/* A file together with its libraries: the worst of them decides. */
#include <fnmatch.h>

#include "checks.h"

static bool is_native(const struct abi *abi, const struct ptrtag_facts *host)
{
	return abi->native && !fnmatch(abi->native, host->arch, 0);
}

bool is_packed_for_other_hosts(const struct linked_program *linked,
			       const struct ptrtag_facts *host)
{
	const struct program *program = linked->files->program;

	if (is_native(&program->abi, host) && !program->other_system)
		return false;
	for (size_t i = 0; i < linked->nr_packed_abis; i++)
		if (is_native(&linked->packed_abis[i], host))
			return true;
	return false;
}

/*
 * Another host has its own copies of the libraries that are not here, and a
 * shared object may get one from the program that loads it.
 */
static bool must_have_libraries(const struct linked_program *linked,
				enum host_place place)
{
	return linked->files->program->is_executable &&
	       (linked->is_in_own_system || place == THIS_MACHINE);
}

struct verdict judge_linked(const struct linked_program *linked,
			    const struct ptrtag_facts *host,
			    enum host_place place)
{
	const struct program *program = linked->files->program;
	const struct ptrtag_facts facts = process_facts(program, host);
	struct verdict verdict;

	place = linked->is_on_this_machine ? place : ANY_MACHINE;
	verdict = judge(program, host, place);
	for (size_t i = 1;
	     i < linked->nr_files && verdict.answer != WILL_NOT_RUN; i++) {
		const struct linked_file *library = &linked->files[i];

		if (library->program) {
			const struct verdict own =
				judge(library->program, &facts, ANY_MACHINE);

			downgrade(&verdict, own.answer, "its library %s: %s",
				  library->name, own.reason);
		} else if (library->why_unread) {
			downgrade(&verdict, CANNOT_TELL, "its library %s: %s",
				  library->name, library->why_unread);
		} else if (must_have_libraries(linked, place)) {
			downgrade(&verdict, CANNOT_TELL,
				  "its library %s was not found",
				  library->name);
		}
	}
	return verdict;
}
