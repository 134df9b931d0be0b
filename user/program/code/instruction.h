/* SPDX-License-Identifier: MIT */
/* An instruction of either CPU, reduced to what moves or cuts a 64-bit value. */
#ifndef PTRTAG_PROGRAM_CODE_INSTRUCTION_H
#define PTRTAG_PROGRAM_CODE_INSTRUCTION_H

#include <capstone/capstone.h>

#include "code.h"

/* A value's home: a register from 0 to 31, one of these, or a stack slot. */
typedef int32_t home_t;

enum {
	NOWHERE = -1, /* so nothing is known of it */
	IMMEDIATE = -2,
	NR_REGISTERS = 32,
	SCRATCH = NR_REGISTERS, /* between the actions of one instruction */
	/* A slot is one of these, plus its offset. */
	BY_STACK_POINTER = 1 << 24,
	BY_FRAME_POINTER = 3 << 24,
};

/* A larger displacement is a table's address, and the register only an index. */
#define LARGEST_FIELD_OFFSET 0xffff

static inline bool is_field_offset(int64_t offset)
{
	return offset >= -LARGEST_FIELD_OFFSET &&
	       offset <= LARGEST_FIELD_OFFSET;
}

static inline home_t slot_at(home_t base, int64_t offset)
{
	return is_field_offset(offset) ? base + (home_t)offset : NOWHERE;
}

static inline bool is_slot_of(home_t home, home_t base)
{
	return is_field_offset((int64_t)home - base);
}

struct operand {
	home_t home;
	uint64_t constant; /* if it is IMMEDIATE */
};

static inline struct operand in(home_t home)
{
	return (struct operand){ home, 0 };
}

static inline struct operand immediate(uint64_t constant)
{
	return (struct operand){ IMMEDIATE, constant };
}

enum operation {
	COPY, /* a; b is a small offset that is added, if it is an immediate */
	EITHER, /* a or b, by a condition */
	AND,
	KEEP_LOW_BITS, /* b of them */
	SHIFT_LEFT,
	SHIFT_RIGHT,
	SHIFT_RIGHT_SIGNED,
};

struct action {
	enum operation operation;
	home_t to;
	struct operand a, b;
};

enum flow {
	GOES_ON,
	BRANCHES,
	JUMPS,
	CALLS,
	RETURNS,
	STOPS, /* a trap, or bytes that are no instruction */
};

#define MOST_ACTIONS 2

struct instruction {
	uint64_t target; /* of a branch, jump or call; 0 if that is computed */
	uint64_t compared; /* the constant of a comparison; else 0 */
	struct action actions[MOST_ACTIONS];
	uint32_t written; /* a bit for each register, but for those of the actions */
	uint32_t numbers; /* those that it uses as no pointer would be, such as an index */
	home_t pointer; /* that it loads, stores or jumps through */
	home_t zero_if_taken; /* for a branch */
	home_t loaded; /* the register that gets a whole word from there */
	int32_t offset; /* from the pointer */
	uint8_t pointer_shift; /* by which it moves the pointer left first */
	uint8_t size, nr_actions;
	bool takes_own_address; /* so it means something else in another place */
	enum flow flow;
};

static const struct instruction no_instruction = { .pointer = NOWHERE,
						   .zero_if_taken = NOWHERE,
						   .loaded = NOWHERE,
						   .flow = STOPS };

static inline uint64_t sign_extended(uint64_t value, unsigned int bits)
{
	return ((value & ptrtag_low_mask_(bits)) ^ BIT(bits - 1)) -
	       BIT(bits - 1);
}

/* Returns true. */
static inline bool set_branch(struct instruction *instruction, enum flow flow,
			      uint8_t size, uint64_t target)
{
	instruction->flow = flow;
	instruction->size = size;
	instruction->target = target;
	return true;
}

/* A pointer is compared only with null, or with a few marks just above it. */
static inline bool is_no_pointer(uint64_t compared)
{
	return compared >= 16 && compared <= UINT32_MAX;
}

static inline uint32_t register_bit(home_t home)
{
	return home >= 0 && home < NR_REGISTERS ? 1U << home : 0;
}

static inline void add_action(struct instruction *instruction,
			      enum operation operation, home_t to,
			      struct operand a, struct operand b)
{
	if (to == NOWHERE)
		return;
	instruction->actions[instruction->nr_actions++] =
		(struct action){ operation, to, a, b };
	instruction->written &= ~register_bit(to);
}

static inline void add_copy(struct instruction *instruction, home_t to,
			    struct operand from)
{
	add_action(instruction, COPY, to, from, in(NOWHERE));
}

/* No host has a narrower default window, but for RISC-V's Sv39. */
#define FEWEST_ADDRESS_BITS 39

/* Whether @mask keeps an address, and clears some of the bits above it. */
static inline bool is_pointer_mask(uint64_t mask)
{
	mask |= ALIGNMENT_BITS;
	return mask != UINT64_MAX &&
	       !(~mask & BITS(FEWEST_ADDRESS_BITS - 1, 0));
}

/* A shift by less drops only alignment bits, and one by more leaves no address. */
static inline bool is_pointer_shift(unsigned int shift)
{
	return shift >= 7 && shift <= 28;
}

typedef void found_fn(void *context, uint64_t address);
typedef void call_fn(void *context, uint64_t target, uint64_t return_address);

/*
 * The searches go by bytes alone, which is hundreds of times faster than
 * decoding. They may also find what is no instruction.
 */
struct cpu {
	cs_arch arch;
	cs_mode mode;
	home_t stack_pointer, frame_pointer, result;
	uint32_t kept_across_calls;

	/* The plain branches and calls, by their first bytes: these seldom repeat. */
	bool (*decode_branch)(uint64_t bytes, uint64_t address,
			      struct instruction *instruction);
	void (*reduce)(csh capstone, const cs_insn *decoded,
		       struct instruction *instruction);
	/* For bytes that Capstone does not know. */
	void (*guess)(const unsigned char *bytes, size_t size,
		      struct instruction *instruction);

	/* Masks and shifts that could cut a pointer. */
	void (*each_cut)(struct region code, found_fn *found, void *context);
	void (*each_call)(struct region code, call_fn *found, void *context);
	/* Where the first argument of a call is set to @value. */
	void (*each_first_argument)(struct region code, uint16_t value,
				    found_fn *found, void *context);
	/* The first instruction that takes @address; 0 if there is none. */
	uint64_t (*find_reference)(struct region code, uint64_t address);
};

extern const struct cpu x86_cpu, arm64_cpu;

struct code {
	const struct cpu *cpu;
	const struct region *regions;
	size_t nr_regions;
};

#define for_each_region(region, code)                                 \
	for (const struct region *region = (code)->regions;           \
	     region && region < (code)->regions + (code)->nr_regions; \
	     region++)

/* It is valid until the next call. Outside the code, it STOPS. */
const struct instruction *decode(struct code *code, uint64_t address);

#endif
