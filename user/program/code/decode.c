// SPDX-License-Identifier: MIT
#include <elf.h>
#include <stdlib.h>

#include "common/print.h"
#include "instruction.h"

struct code *open_code(const struct abi *abi, const struct region *regions,
		       size_t nr_regions, const char **why_not)
{
	struct code *code;

	if (abi->word_bits != 64 || abi->big_endian ||
	    (abi->machine != EM_X86_64 && abi->machine != EM_AARCH64)) {
		*why_not = "only that of x86-64 and arm64 is read";
		return NULL;
	}
	code = allocate_or_die(sizeof(*code));
	*code = (struct code){ .cpu = abi->machine == EM_X86_64 ? &x86_cpu :
								  &arm64_cpu,
			       .regions = regions,
			       .nr_regions = nr_regions };
	return code;
}

void close_code(struct code *code)
{
	if (code && code->decoded) {
		cs_free(code->decoded, 1);
		cs_close(&code->capstone);
		free(code->cache);
	}
	free(code);
}

/* Most small files never need it. */
static void start_capstone(struct code *code)
{
	cs_err error =
		cs_open(code->cpu->arch, code->cpu->mode, &code->capstone);

	if (error)
		die("Capstone: %s", cs_strerror(error));
	cs_option(code->capstone, CS_OPT_DETAIL, CS_OPT_ON);
	code->decoded = or_out_of_memory(cs_malloc(code->capstone));
	code->cache = or_out_of_memory(
		calloc(CACHED_INSTRUCTIONS, sizeof(*code->cache)));
}

static void decode_in(struct code *code, const struct region *region,
		      struct instruction *instruction)
{
	uint64_t address = instruction->address;
	const uint8_t *bytes = region->bytes + (address - region->address);
	size_t left = region->size - (size_t)(address - region->address);

	if (!cs_disasm_iter(code->capstone, &bytes, &left, &address,
			    code->decoded)) {
		if (code->cpu->guess)
			code->cpu->guess(bytes, left, instruction);
		return;
	}
	instruction->size = (uint8_t)code->decoded->size;
	instruction->flow = GOES_ON;
	code->cpu->reduce(code->capstone, code->decoded, instruction);
}

const struct instruction *decode(struct code *code, uint64_t address)
{
	struct instruction *instruction;

	if (!code->decoded)
		start_capstone(code);
	instruction = &code->cache[(address / 4 + address % 4 * 257) %
				   CACHED_INSTRUCTIONS];
	if (instruction->address == address && instruction->size)
		return instruction;
	*instruction = (struct instruction){ .address = address,
					     .pointer = NOWHERE,
					     .loaded = NOWHERE,
					     .flow = STOPS };
	for_each_region(region, code)
		if (address - region->address < region->size) {
			decode_in(code, region, instruction);
			break;
		}
	return instruction;
}
