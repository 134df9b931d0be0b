/* SPDX-License-Identifier: GPL-2.0 */
/* The loops of the specialised and generic targets, from each compiler. */
#ifndef SELFTESTS_SPEED_VALUE_LOOPS_H
#define SELFTESTS_SPEED_VALUE_LOOPS_H

#include "bench/trial.h"

enum loop {
	COUNT,
	SUM,
	CHASE,
	INTERPRET,
	NR_LOOPS
};
enum opcode {
	PUSH,
	LOAD,
	STORE,
	ADD,
	LESS,
	CAR,
	CDR,
	IS_PAIR,
	JUMP_IF,
	HALT
};

#define PAIR_TAG 1

struct pair {
	ptrtag_word car, cdr;
};

struct instruction {
	enum opcode opcode;
	int operand;
};

struct loop_input {
	struct ptrtag_scheme scheme;
	const struct operations *operations; /* for through_table */
	const ptrtag_word *words;
	size_t items;
	const struct instruction *program;
};

struct value_loops {
	pass_fn *specialised[NR_LOOPS], *generic[NR_LOOPS],
		*through_table[NR_LOOPS];
	pass_fn *by_hand[PTRTAG_LAST_KIND + 1][NR_LOOPS];
	const struct operations
		*operations[PTRTAG_LAST_KIND + 1][2]; /* by ints */
};

static const struct ptrtag_needs pointer_needs = { .tag_bits = 2, .align = 8 };
static const struct ptrtag_needs value_needs = { .tag_bits = 2,
						 .align = 8,
						 .int_bits = 32 };

/* By compiler, and by how it was told to align code. */
extern const struct value_loops loops_gcc_1, loops_gcc_16, loops_gcc_32,
	loops_gcc_64;
extern const struct value_loops loops_clang_1, loops_clang_16, loops_clang_32,
	loops_clang_64;

#endif
