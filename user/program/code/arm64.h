/* SPDX-License-Identifier: MIT */
/* Finding arm64's instructions by their bits. struct cpu describes each. */
#ifndef PTRTAG_PROGRAM_CODE_ARM64_H
#define PTRTAG_PROGRAM_CODE_ARM64_H

#include "instruction.h"

#define INSTRUCTION_SIZE 4

static inline uint32_t instruction_at(const unsigned char *bytes)
{
	return (uint32_t)number_at(bytes, INSTRUCTION_SIZE);
}

static inline unsigned int field_of(uint32_t word, unsigned int high,
				    unsigned int low)
{
	return (unsigned int)((word & BITS(high, low)) >> low);
}

bool arm64_decode_branch(uint64_t bytes, uint64_t address,
			 struct instruction *instruction);
void arm64_each_cut(struct region code, found_fn *found, void *context);
void arm64_each_call(struct region code, call_fn *found, void *context);
void arm64_each_first_argument(struct region code, uint16_t value,
			       found_fn *found, void *context);
uint64_t arm64_find_reference(struct region code, uint64_t address);

#endif
