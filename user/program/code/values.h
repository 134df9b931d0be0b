/* SPDX-License-Identifier: MIT */
/* What is known of a few values, at one point on a path through the code. */
#ifndef PTRTAG_PROGRAM_CODE_VALUES_H
#define PTRTAG_PROGRAM_CODE_VALUES_H

#include "instruction.h"

enum value_kind {
	UNKNOWN,
	RAISED, /* shifted left, so that a shift back would mask it */
	CONSTANT,
	CUT, /* the bits outside its mask are zero */
	CUT_SIGNED, /* those above it repeat its top bit */
};

struct value {
	uint64_t bits; /* the constant, or the mask */
	uint64_t cut_at; /* the instruction that cut it */
	enum value_kind kind;
	bool is_masked; /* its top bits were cleared, rather than shifted down */
	uint8_t age; /* in instructions, where that is counted */
	home_t home;
};

#define MOST_VALUES 8

struct values {
	struct value known[MOST_VALUES];
	size_t count;
};

static inline struct value value_in(const struct values *values, home_t home)
{
	for (size_t i = 0; i < values->count; i++)
		if (values->known[i].home == home)
			return values->known[i];
	return (struct value){ 0 };
}

void set_value(struct values *values, home_t home, struct value value);

/* Forgets those registers, and the slots that are found through them. */
void forget_registers(struct values *values, const struct cpu *cpu,
		      uint32_t registers);

/*
 * Carries out the @instruction at @address. Unless it @may_begin, only what comes from a known
 * value becomes known.
 */
void execute(struct values *values, const struct cpu *cpu,
	     const struct instruction *instruction, uint64_t address,
	     bool may_begin);

#endif
