// SPDX-License-Identifier: MIT
/*
 * Each round times every variant once, in a new order, and a ratio is taken
 * within its round: drift in the machine's speed then cancels out.
 */
#include <inttypes.h>

#include "child.h"
#include "common/random.h"

/* Long enough that reading the meter adds under 0.1%. */
#define SAMPLE_NS 2000000

static bool differs(const struct trial *trial, const struct variant *variant,
		    uint64_t got, uint64_t expected, struct error *error)
{
	return set_error(error,
			 "%s: %s gave %#" PRIx64 ", but %s gave %#" PRIx64,
			 trial->name, variant->name, got,
			 trial->variants[0].name, expected);
}

static void enter(const struct variant *variant)
{
	if (variant->enter)
		variant->enter(variant->input);
}

static bool repeat(const struct trial *trial, const struct variant *variant,
		   uint64_t passes, uint64_t expected, struct error *error)
{
	while (passes--) {
		uint64_t got = variant->pass(variant->input);

		if (got != expected)
			return differs(trial, variant, got, expected, error);
	}
	return true;
}

static bool pass_once(const struct trial *trial, const struct variant *variant,
		      struct sample *sample, uint64_t *checksum,
		      struct error *error)
{
	if (!variant->in_child)
		*checksum = variant->pass(variant->input);
	else if (!sample_child(variant, sample, checksum))
		return set_error(
			error,
			"%s: the process for %s died, perhaps for lack of memory",
			trial->name, variant->name);
	return true;
}

static bool calibrate(const struct trial *trial, struct variant *variant,
		      uint64_t expected, struct error *error)
{
	enter(variant);
	for (uint64_t passes = 1;; passes *= 4) {
		uint64_t start = monotonic_ns(), took;

		if (!repeat(trial, variant, passes, expected, error))
			return false;
		took = monotonic_ns() - start;
		if (took >= SAMPLE_NS / 4) {
			variant->passes_per_sample =
				(passes * SAMPLE_NS + took - 1) / took;
			return true;
		}
	}
}

static bool take_sample(const struct trial *trial, struct variant *variant,
			size_t round, uint64_t expected, struct meter *meter,
			struct error *error)
{
	uint64_t passes = variant->passes_per_sample, got = 0;
	struct sample *sample = &variant->samples[round];

	if (variant->in_child)
		return pass_once(trial, variant, sample, &got, error) &&
		       (got == expected ||
			differs(trial, variant, got, expected, error));

	enter(variant);
	/* The last variant left its own data in the cache. */
	if (!repeat(trial, variant, passes > 1, expected, error))
		return false;
	meter_start(meter);
	if (!repeat(trial, variant, passes, expected, error))
		return false;
	*sample = meter_stop(meter);

	sample->real_ns /= (double)passes;
	sample->cpu_ns /= (double)passes;
	for_each(count, sample->counts)
		count->value /= (double)passes;
	return true;
}

/* One round without a count is enough to withhold the median. */
static struct count median_count(const struct variant *variant, size_t rounds,
				 enum counter counter)
{
	double values[MAX_ROUNDS];

	for (size_t i = 0; i < rounds; i++) {
		struct count count = variant->samples[i].counts[counter];

		if (count.status != COUNTED)
			return count;
		values[i] = count.value;
	}
	return (struct count){ COUNTED,
			       estimate_median(values, rounds).median };
}

static void summarise(const struct trial *trial, struct variant *variant)
{
	double real[MAX_ROUNDS], cpu[MAX_ROUNDS], ratios[MAX_ROUNDS];
	double peaks[MAX_ROUNDS];
	size_t rounds = trial->rounds;

	for (size_t i = 0; i < rounds; i++) {
		real[i] = variant->samples[i].real_ns;
		cpu[i] = variant->samples[i].cpu_ns;
		peaks[i] = variant->samples[i].peak_bytes;
		ratios[i] = cpu[i] / trial->variants[0].samples[i].cpu_ns;
	}
	variant->median.real_ns = estimate_median(real, rounds).median;
	variant->median.cpu_ns = estimate_median(cpu, rounds).median;
	variant->median.peak_bytes = estimate_median(peaks, rounds).median;
	variant->ratio = estimate_median(ratios, rounds);
	for (enum counter counter = 0; counter < NR_COUNTERS; counter++)
		variant->median.counts[counter] =
			median_count(variant, rounds, counter);
}

bool trial_run(struct trial *trial, struct meter *meter, progress_fn *progress,
	       struct error *error)
{
	struct variant *runnable[MAX_VARIANTS];
	uint64_t expected = 0, seed = 1;
	size_t n = 0;

	for (size_t i = 0; i < trial->nr_variants; i++) {
		struct variant *variant = &trial->variants[i];

		variant->samples = trial_alloc(trial, trial->rounds,
					       sizeof(struct sample));
		if (variant->pass)
			runnable[n++] = variant;
	}
	if (trial->out_of_memory) {
		trial_skip_all(trial, TOO_LITTLE_MEMORY);
		return true;
	}
	if (!trial->variants[0].pass) {
		for (size_t i = 0; i < n; i++) {
			runnable[i]->pass = NULL;
			snprintf(runnable[i]->why_not,
				 sizeof(runnable[i]->why_not),
				 "there is no baseline");
		}
		return true;
	}

	if (!pass_once(trial, trial->variants, trial->variants[0].samples,
		       &expected, error))
		return false;
	for (size_t i = 0; i < n; i++)
		if (!runnable[i]->in_child &&
		    !calibrate(trial, runnable[i], expected, error))
			return false;

	for (size_t round = 0; round < trial->rounds; round++) {
		uint32_t order[MAX_VARIANTS];

		random_order(order, n, &seed);
		for (size_t i = 0; i < n; i++) {
			if (progress && !progress(trial, round))
				return set_error(error, "%s: stopped",
						 trial->name);
			if (!take_sample(trial, runnable[order[i]], round,
					 expected, meter, error))
				return false;
		}
	}

	for (size_t i = 0; i < n; i++)
		summarise(trial, runnable[i]);
	return true;
}
