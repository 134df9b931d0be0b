// SPDX-License-Identifier: MIT
#include "arm64.h"

/* Each in its 64-bit form, with its operands zero. */
#define AND_IMMEDIATE 0x92400000
#define ANDS_IMMEDIATE 0xf2400000
#define ORR_IMMEDIATE 0xb2400000
#define MOVN_HIGH 0x92c00000 /* shifted by 32 or 48 */
#define SBFM 0x93400000
#define UBFM 0xd3400000
#define ADD_IMMEDIATE 0x91000000
#define OPCODE_BITS 0xffc00000

#define MOV_W0 0x52800000
#define B 0x14000000
#define B_COND 0x54000000
#define BL 0x94000000
#define ADR 0x10000000
#define ADRP 0x90000000
#define ADR_BITS 0x9f000000
#define ZERO_REGISTER 31
/* How many instructions may lie between an adrp and its add. */
#define ADRP_REACH 32

#define for_each_offset(at, code)                                 \
	for (size_t at = 0; at + INSTRUCTION_SIZE <= (code).size; \
	     at += INSTRUCTION_SIZE)

bool arm64_decode_branch(uint64_t bytes, uint64_t address,
			 struct instruction *instruction)
{
	uint64_t opcode = bytes & BITS(31, 26);

	if (opcode == B || opcode == BL)
		return set_branch(instruction, opcode == B ? JUMPS : CALLS,
				  INSTRUCTION_SIZE,
				  address + sign_extended(bytes, 26) *
						    INSTRUCTION_SIZE);
	return (bytes & BITS(31, 24)) == B_COND &&
	       set_branch(instruction, BRANCHES, INSTRUCTION_SIZE,
			  address + sign_extended(bytes >> 5, 19) *
					    INSTRUCTION_SIZE);
}

/* A run of ones, rotated. */
static uint64_t logical_immediate(unsigned int immr, unsigned int imms)
{
	uint64_t ones = ptrtag_low_mask_(imms + 1);

	return ones >> immr | ones << (-immr & 63);
}

static bool field_may_be_a_pointer(unsigned int immr, unsigned int imms)
{
	if (imms == 63)
		return is_pointer_shift(immr);
	/* It moves a field either down to bit 0, or up from there. */
	if (imms >= immr)
		return is_pointer_shift(63 - (imms - immr));
	return imms >= 32 && is_pointer_mask(logical_immediate(immr, imms));
}

static bool may_cut(uint32_t word)
{
	unsigned int immr = field_of(word, 21, 16),
		     imms = field_of(word, 15, 10);

	switch (word & OPCODE_BITS) {
	case ORR_IMMEDIATE:
		return field_of(word, 9, 5) == ZERO_REGISTER &&
		       is_pointer_mask(logical_immediate(immr, imms));
	case AND_IMMEDIATE:
		return is_pointer_mask(logical_immediate(immr, imms));
	/* With a wider mask, it mostly tests a count. */
	case ANDS_IMMEDIATE:
		return field_of(word, 4, 0) != ZERO_REGISTER &&
		       is_pointer_mask(logical_immediate(immr, imms)) &&
		       !(logical_immediate(immr, imms) & TOP_BYTE);
	case MOVN_HIGH:
		return is_pointer_mask(~((uint64_t)field_of(word, 20, 5)
					 << 16 * field_of(word, 22, 21)));
	case SBFM:
	case UBFM:
		return field_may_be_a_pointer(immr, imms);
	default:
		return false;
	}
}

void arm64_each_cut(struct region code, found_fn *found, void *context)
{
	for_each_offset(at, code) {
		uint32_t word = instruction_at(code.bytes + at);

		/* What all of those have in common, and few others. */
		if ((word & 0x9e400000) == AND_IMMEDIATE && may_cut(word))
			found(context, code.address + at);
	}
}

void arm64_each_call(struct region code, call_fn *found, void *context)
{
	for_each_offset(at, code) {
		uint32_t word = instruction_at(code.bytes + at);
		uint64_t here = code.address + at;

		if ((word & BITS(31, 26)) == BL)
			found(context,
			      here + sign_extended(word, 26) * INSTRUCTION_SIZE,
			      here + INSTRUCTION_SIZE);
	}
}

void arm64_each_first_argument(struct region code, uint16_t value,
			       found_fn *found, void *context)
{
	for_each_offset(at, code)
		if (instruction_at(code.bytes + at) ==
		    (MOV_W0 | (uint32_t)value << 5))
			found(context, code.address + at);
}

static bool adds_soon(struct region code, size_t adrp, uint64_t offset)
{
	uint32_t base = field_of(instruction_at(code.bytes + adrp), 4, 0);
	uint32_t add = ADD_IMMEDIATE | (uint32_t)offset << 10 | base << 5;

	for (size_t at = adrp + INSTRUCTION_SIZE;
	     at + INSTRUCTION_SIZE <= code.size &&
	     at - adrp <= (size_t)ADRP_REACH * INSTRUCTION_SIZE;
	     at += INSTRUCTION_SIZE) {
		uint32_t word = instruction_at(code.bytes + at);

		if ((word & BITS(31, 5)) == add)
			return true;
		if ((word & (ADR_BITS | BITS(4, 0))) == (ADRP | base))
			break;
	}
	return false;
}

uint64_t arm64_find_reference(struct region code, uint64_t address)
{
	for_each_offset(at, code) {
		uint32_t word = instruction_at(code.bytes + at);
		uint32_t opcode = word & ADR_BITS;
		uint64_t here = code.address + at;
		uint64_t distance = sign_extended(
			field_of(word, 23, 5) << 2 | field_of(word, 30, 29),
			21);

		if (opcode == ADR && here + distance == address)
			return here;
		if (opcode == ADRP &&
		    (here >> 12) + distance == address >> 12 &&
		    adds_soon(code, at, address & BITS(11, 0)))
			return here;
	}
	return 0;
}
