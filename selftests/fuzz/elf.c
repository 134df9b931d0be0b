// SPDX-License-Identifier: GPL-2.0
/* The input as an ELF file, held against hosts of several kinds. */
#include "verdict/verdict.h"
#include "fuzz.h"
#include "lib/util.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct ptrtag_facts hosts[] = {
		{ .arch = "x86_64",
		  64,
		  4096,
		  57,
		  57,
		  56,
		  47,
		  .x32 = PTRTAG_AVAILABLE },
		{ .arch = "aarch64",
		  64,
		  16384,
		  52,
		  52,
		  52,
		  47,
		  PTRTAG_ACTIVE,
		  .heap_tag_mask = 0xfULL << 56 },
		{ .arch = "riscv64", .heap_tag_mask = PTRTAG_MASK_UNKNOWN },
	};
	struct error error;
	struct program program;

	if (read_program(as_file(data, size), &program, &error) != READ_WHOLE) {
		assert(*error.text);
		return 0;
	}
	for (size_t i = 0; i < program.nr_declarations; i++)
		declared_layout(&program, &program.declarations[i]);
	for_each(host, hosts) {
		struct verdict verdict = judge(&program, host, ANY_MACHINE);

		assert(verdict.answer == RUNS || *verdict.reason);
		if (strcmp(tagging_name(&program, &verdict), "safe") != 0)
			continue;
		assert(program.nr_declarations && !program.declares_newer);
		for (size_t i = 0; i < program.nr_declarations; i++)
			assert(verdict.schemes[i].kind);
	}
	free_program(&program);
	return 0;
}
