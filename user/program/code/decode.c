// SPDX-License-Identifier: MIT
/*
 * Capstone takes half a microsecond for an instruction, and compilers repeat
 * themselves, so what it says of some bytes is remembered for all files.
 */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/print.h"
#include "instruction.h"

#define REMEMBERED_BITS 15
#define LONGEST_REMEMBERED 8
/* So many bytes nearly always settle an x86 instruction's size. */
#define TELLING_BYTES 3

struct remembered {
	uint64_t bytes;
	struct instruction instruction;
};

struct decoder {
	csh capstone;
	cs_insn *decoded;
	uint8_t sizes[1 << REMEMBERED_BITS]; /* by a hash of the telling bytes */
	struct remembered known[1 << REMEMBERED_BITS];
};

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
	*code = (struct code){ abi->machine == EM_X86_64 ? &x86_cpu :
							   &arm64_cpu,
			       regions, nr_regions };
	return code;
}

void close_code(struct code *code)
{
	free(code);
}

/* Capstone does not check all of its allocations. */
static void *zeroed_or_die(size_t n, size_t size)
{
	return or_out_of_memory(calloc(n, size));
}

static void *resized_or_die(void *old, size_t size)
{
	return or_out_of_memory(realloc(old, size));
}

static struct decoder *decoder_of(const struct cpu *cpu)
{
	static const cs_opt_mem memory = { allocate_or_die, zeroed_or_die,
					   resized_or_die, free, vsnprintf };
	static struct decoder *decoders[2];
	struct decoder **decoder = &decoders[cpu == &x86_cpu];
	cs_err error;

	if (*decoder)
		return *decoder;
	*decoder = zeroed_or_die(1, sizeof(**decoder));
	cs_option(0, CS_OPT_MEM, (uintptr_t)&memory);
	error = cs_open(cpu->arch, cpu->mode, &(*decoder)->capstone);
	if (error)
		die("Capstone: %s", cs_strerror(error));
	cs_option((*decoder)->capstone, CS_OPT_DETAIL, CS_OPT_ON);
	(*decoder)->decoded = cs_malloc((*decoder)->capstone);
	return *decoder;
}

static uint64_t first_bytes(uint64_t word, unsigned int size)
{
	return word & ptrtag_low_mask_(8 * size);
}

static size_t hash_of(uint64_t bytes)
{
	return (size_t)(bytes * 0x9e3779b97f4a7c15 >> (64 - REMEMBERED_BITS));
}

static void ask_capstone(const struct cpu *cpu, struct region at,
			 struct instruction *instruction)
{
	struct decoder *decoder = decoder_of(cpu);

	if (cs_disasm_iter(decoder->capstone, &at.bytes, &at.size, &at.address,
			   decoder->decoded)) {
		instruction->size = (uint8_t)decoder->decoded->size;
		instruction->flow = GOES_ON;
		cpu->reduce(decoder->capstone, decoder->decoded, instruction);
	} else if (cpu->guess) {
		cpu->guess(at.bytes, at.size, instruction);
	}
}

/* No instruction is the start of another, so equal bytes are the same instruction. */
static const struct instruction *
decode_at(const struct cpu *cpu, struct region at, struct instruction *fresh)
{
	struct decoder *decoder = decoder_of(cpu);
	uint64_t word = at.size >= LONGEST_REMEMBERED ?
				number_at(at.bytes, LONGEST_REMEMBERED) :
				number_at(at.bytes, at.size),
		 bytes;
	uint8_t *size =
		&decoder->sizes[hash_of(first_bytes(word, TELLING_BYTES))];
	struct remembered *known =
		&decoder->known[hash_of(bytes = first_bytes(word, *size))];

	if (*size && *size <= at.size && known->instruction.size == *size &&
	    known->bytes == bytes)
		return &known->instruction;
	*fresh = no_instruction;
	if (cpu->decode_branch(word, at.address, fresh))
		return fresh;
	ask_capstone(cpu, at, fresh);
	if (fresh->size && fresh->size <= LONGEST_REMEMBERED &&
	    !fresh->target && !fresh->takes_own_address) {
		*size = fresh->size;
		bytes = first_bytes(word, *size);
		decoder->known[hash_of(bytes)] =
			(struct remembered){ bytes, *fresh };
	}
	return fresh;
}

const struct instruction *decode(struct code *code, uint64_t address)
{
	static struct instruction fresh;

	for_each_region(region, code) {
		size_t offset = (size_t)(address - region->address);

		if (address - region->address < region->size)
			return decode_at(
				code->cpu,
				(struct region){ region->bytes + offset,
						 region->size - offset,
						 address },
				&fresh);
	}
	return &no_instruction;
}
