// SPDX-License-Identifier: GPL-2.0
/* The targets on operations on one word. */
#include <math.h>
#include <stdlib.h>

#include "common/random.h"
#include "targets.h"
#include "value-loops.h"

/* Too many for the branch predictor to learn. Linked pairs are fewer, to fit L1. */
#define ITEMS 200000
#define ROUNDS 61

/* Sums the list in local 0 into local 1, and counts items under 500 in local 2. */
static const struct instruction program[] = {
	{ PUSH, 0 },	{ STORE, 1 },	{ PUSH, 0 }, { STORE, 2 }, { LOAD, 1 },
	{ LOAD, 0 },	{ CAR, 0 },	{ ADD, 0 },  { STORE, 1 }, { LOAD, 0 },
	{ CAR, 0 },	{ PUSH, 500 },	{ LESS, 0 }, { LOAD, 2 },  { ADD, 0 },
	{ STORE, 2 },	{ LOAD, 0 },	{ CDR, 0 },  { STORE, 0 }, { LOAD, 0 },
	{ IS_PAIR, 0 }, { JUMP_IF, 4 }, { LOAD, 1 }, { LOAD, 2 },  { ADD, 0 },
	{ HALT, 0 },
};

/* Pairs linked in random order; for the interpreter, a list of integers. */
static void make_input(struct trial *trial, struct loop_input *in,
		       enum loop loop)
{
	size_t n = loop == CHASE || loop == INTERPRET ? ITEMS / 100 : ITEMS;
	struct pair *pairs = trial_alloc(trial, n, sizeof(*pairs));
	ptrtag_word *words = trial_alloc(trial, n, sizeof(*words));
	uint32_t *order = trial_alloc(trial, n, sizeof(*order));
	uint64_t seed = 7;

	if (!pairs || !words || !order)
		give_up("out of memory");
	random_order(order, n, &seed);
	for (size_t i = 0; i < n; i++)
		if (!ptrtag_pack(in->scheme, &pairs[order[i]],
				 loop == INTERPRET ? PAIR_TAG :
						     next_random(&seed) % 4,
				 &words[i]))
			give_up("%s lost a pointer", ptrtag_name(in->scheme));
	for (size_t i = 0; i < n; i++) {
		struct pair *pair = &pairs[order[i]];

		pair->car.bits = next_random(&seed) % 1000;
		pair->cdr = words[(i + 1) % n];
		if (loop == INTERPRET)
			pair->car = ptrtag_pack_int_unchecked(
				in->scheme, (intptr_t)pair->car.bits);
	}
	if (loop == INTERPRET)
		pairs[order[n - 1]].cdr = pairs[0].car;
	in->words = words;
	in->items = trial->items = n;
	in->program = program;
}

struct compiler {
	const char *name;
	const struct value_loops *builds[4];
};

/* Each of ours, then its peer. */
enum way {
	SPECIALISED,
	BY_HAND,
	GENERIC,
	THROUGH_TABLE
};

static pass_fn *pass_of(const struct value_loops *loops, enum way way,
			enum ptrtag_kind kind, enum loop loop)
{
	pass_fn *const *const passes[] = { loops->specialised,
					   loops->by_hand[kind], loops->generic,
					   loops->through_table };

	return passes[way][loop];
}

/*
 * Between equal instructions, where they lie decides by up to a tenth. So each
 * side first has its best alignment found, in a run of its own.
 */
static pass_fn *best_build(const struct compiler *compiler, enum way way,
			   enum loop loop, const struct loop_input *in)
{
	pass_fn *passes[ARRAY_SIZE(compiler->builds)];

	for (size_t i = 0; i < ARRAY_SIZE(passes); i++)
		passes[i] = pass_of(compiler->builds[i], way, in->scheme.kind,
				    loop);
	return fastest(passes, ARRAY_SIZE(passes), in);
}

static void measure_case(struct figure *figure, const struct compiler *compiler,
			 enum ptrtag_kind kind, enum loop loop, enum way ours)
{
	static const char *const names[] = { "count", "sum", "chase",
					     "interpret" };
	const struct ptrtag_needs *needs = loop == INTERPRET ? &value_needs :
							       &pointer_needs;
	struct loop_input in = {
		.scheme = ptrtag_layout(kind, needs),
		.operations =
			compiler->builds[3]->operations[kind][loop == INTERPRET],
	};
	struct trial trial = { .rounds = ours == SPECIALISED ? ROUNDS :
							       ROUNDS / 4 };

	if (ptrtag_verify(kind, needs) ||
	    !compiler->builds[0]->by_hand[kind][loop])
		return;
	snprintf(trial.name, sizeof(trial.name), "%s/%s", compiler->name,
		 names[loop]);
	make_input(&trial, &in, loop);
	trial_add(&trial, "peer", best_build(compiler, ours + 1, loop, &in),
		  &in);
	trial_add(&trial, ptrtag_kind_name(kind),
		  best_build(compiler, ours, loop, &in), &in);
	measure_trial(figure, &trial);
}

static struct figure measure_loops(enum way ours)
{
	static const struct compiler compilers[] = {
		{ "gcc",
		  { &loops_gcc_1, &loops_gcc_16, &loops_gcc_32,
		    &loops_gcc_64 } },
		{ "clang",
		  { &loops_clang_1, &loops_clang_16, &loops_clang_32,
		    &loops_clang_64 } },
	};
	struct figure figure = { 0 };

	for_each(compiler, compilers)
		for (enum loop loop = 0; loop < NR_LOOPS; loop++)
			for_each_kind(kind)
				measure_case(&figure, compiler, kind, loop,
					     ours);
	return figure;
}

double measure_specialised(void)
{
	return measure_loops(SPECIALISED).worst;
}

double measure_generic(void)
{
	return geometric_mean(measure_loops(GENERIC));
}

double measure_double(void)
{
	return measure_workloads("double/sum-32m/scan", NULL).worst;
}
