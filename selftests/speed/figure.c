// SPDX-License-Identifier: GPL-2.0
/* From trials to a target's figure. */
#include <math.h>
#include <sched.h>
#include <string.h>

#include "bench/catalogue.h"
#include "targets.h"

#define WORKLOAD_ROUNDS 21
#define CANDIDATE_ROUNDS 15

void add_case(struct figure *figure, const char *name, double ours, double peer,
	      struct estimate speedup)
{
	fprintf(stderr,
		"  # %-40s ours %10.3f, peer %10.3f: %.2f (%.2f to %.2f)\n",
		name, ours, peer, speedup.median, speedup.low, speedup.high);
	if (!figure->cases++ || speedup.median < figure->worst)
		figure->worst = speedup.median;
	figure->sum_of_logs += log(speedup.median);
}

double geometric_mean(struct figure figure)
{
	return exp(figure.sum_of_logs / figure.cases);
}

void run_or_give_up(struct trial *trial)
{
	struct error error;
	struct meter meter;

	meter_open(&meter, 0, sched_getcpu());
	if (!trial_run(trial, &meter, NULL, &error))
		give_up("%s", error.text);
	if (!trial->variants[0].pass)
		give_up("%s: %s", trial->name, trial->variants[0].why_not);
	meter_close(&meter);
}

pass_fn *fastest(pass_fn *const *passes, size_t n, const void *input)
{
	struct trial trial = { .name = "candidates",
			       .rounds = CANDIDATE_ROUNDS };
	const struct variant *best = trial.variants;

	for (size_t i = 0; i < n; i++)
		if (passes[i])
			trial_add(&trial, "candidate", passes[i], input);
	run_or_give_up(&trial);
	for (size_t i = 1; i < trial.nr_variants; i++)
		if (trial.variants[i].ratio.median < best->ratio.median)
			best = &trial.variants[i];
	trial_free(&trial);
	return best->pass;
}

void measure_trial(struct figure *figure, struct trial *trial)
{
	double items = (double)trial->items;

	run_or_give_up(trial);
	for (size_t i = 1; i < trial->nr_variants; i++) {
		const struct variant *ours = &trial->variants[i];
		char name[128];

		if (!ours->pass)
			continue;
		snprintf(name, sizeof(name), "%s/%s", trial->name, ours->name);
		add_case(figure, name, ours->median.cpu_ns / items,
			 trial->variants[0].median.cpu_ns / items,
			 (struct estimate){ 1 / ours->ratio.median,
					    1 / ours->ratio.high,
					    1 / ours->ratio.low });
	}
	trial_free(trial);
}

struct figure measure_workloads(const char *pattern, const char *except)
{
	struct figure figure = { 0 };
	struct cursor cursor;
	struct trial trial;

	cursor_start(&cursor, pattern);
	while (cursor_next(&cursor, &trial)) {
		trial.rounds = WORKLOAD_ROUNDS;
		cursor_prepare(&cursor, &trial);
		for (size_t i = 1; except && i < trial.nr_variants; i++)
			if (!strcmp(trial.variants[i].name, except))
				trial.variants[i].pass = NULL;
		measure_trial(&figure, &trial);
	}
	return figure;
}
