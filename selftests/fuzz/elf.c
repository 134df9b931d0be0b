// SPDX-License-Identifier: GPL-2.0
/* The input as an ELF file, held against hosts of several kinds. */
#include "elf/fit.h"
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
	struct problem problem;
	struct binary binary;

	if (read_binary(as_file(data, size), &binary, &problem) != READ_WHOLE) {
		assert(*problem.text);
		return 0;
	}
	for (size_t i = 0; i < binary.nr_declarations; i++)
		declared_layout(&binary, &binary.declarations[i]);
	for_each(host, hosts) {
		struct fit fit = fit_binary(&binary, host);

		assert(fit.outlook == RUNS || *fit.reason);
		if (strcmp(tagging_name(&binary, &fit), "safe") != 0)
			continue;
		assert(binary.nr_declarations && !binary.declares_newer);
		for (size_t i = 0; i < binary.nr_declarations; i++)
			assert(fit.schemes[i]);
	}
	return 0;
}
