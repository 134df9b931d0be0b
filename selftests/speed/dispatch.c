// SPDX-License-Identifier: GPL-2.0
/* The targets on dispatch. */
#include <math.h>
#include <string.h>

#include "bench/catalogue.h"
#include "targets.h"

#define ROUNDS 31

/* @peers is a pattern for variants, of which the fastest counts. */
static void measure_case(struct figure *figure, const char *workload,
			 const char *ours, const char *peers)
{
	pass_fn *candidates[MAX_VARIANTS] = { NULL }, *our_pass = NULL;
	struct cursor cursor;
	struct trial trial;
	const void *input;

	cursor_start(&cursor, workload);
	if (!cursor_next(&cursor, &trial) || !cursor_prepare(&cursor, &trial) ||
	    !trial.variants[0].pass)
		give_up("%s cannot run here", workload);
	input = trial.variants[0].input;
	for (size_t i = 0; i < trial.nr_variants; i++) {
		if (name_matches(peers, trial.variants[i].name))
			candidates[i] = trial.variants[i].pass;
		if (!strcmp(ours, trial.variants[i].name))
			our_pass = trial.variants[i].pass;
	}

	trial.nr_variants = 0;
	trial.rounds = ROUNDS;
	trial_add(&trial, "peer", fastest(candidates, MAX_VARIANTS, input),
		  input);
	trial_add(&trial, ours, our_pass, input);
	measure_trial(figure, &trial);
}

static double worst_of_two(const char *first, const char *second,
			   const char *ours, const char *peers)
{
	struct figure figure = { 0 };

	measure_case(&figure, first, ours, peers);
	measure_case(&figure, second, ours, peers);
	return figure.worst;
}

double measure_batch(void)
{
	return worst_of_two("plain-256-uniform", "plain-256-zipf", "batch",
			    "switch");
}

double measure_batch_skewed(void)
{
	return worst_of_two("plain-256-80", "plain-256-70-25-5", "batch",
			    "switch");
}

double measure_batch_short(void)
{
	return fmin(worst_of_two("plain-256-uniform", "plain-256-zipf",
				 "slices-256", "switch"),
		    worst_of_two("plain-256-80", "plain-256-70-25-5",
				 "slices-256", "switch"));
}

double measure_hot_first(void)
{
	return worst_of_two("retpoline-256-80", "retpoline-256-70-25-5",
			    "hot-first", "table");
}
