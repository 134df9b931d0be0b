// SPDX-License-Identifier: GPL-2.0
/* The input as a file that inspect is given: an archive, an image, or neither. */
#include <stdio.h>

#include "fuzz.h"
#include "verdict/verdict.h"

static void visit(const struct linked_program *program, void *context)
{
	static const struct ptrtag_facts host = {
		"aarch64", 64, 16384, 52, 52, 52, 48, .heap_tag_mask = 0
	};
	const struct verdict verdict =
		judge_linked(program, &host, ANY_MACHINE);

	(void)context;
	assert(verdict.answer == RUNS || *verdict.reason);
}

static void fail(const char *name, const char *why, void *context)
{
	(void)context;
	assert(*name && *why);
}

static void skip(const char *name, const char *why, enum skip kind,
		 void *context)
{
	(void)kind;
	fail(name, why, context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", as_file(data, size));
	visit_programs((char *[]){ path }, 1,
		       &(struct program_visitor){ visit, fail, skip,
						  .root = NULL });
	return 0;
}
