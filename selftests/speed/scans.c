// SPDX-License-Identifier: GPL-2.0
/* The targets on scans. Each is the worst over the layouts. */
#include <stdlib.h>

#include "bench/scan/scans.h"
#include "targets.h"

#define IN_CACHE 10000
#define IN_MEMORY 32000000
#define ROUNDS 31

extern const struct scan_loops scans_gcc_native, scans_clang_native,
	scans_gcc_plain, scans_clang_plain;

/* Vectorising can lose, so a peer that may use the last two builds gets all four. */
static const struct scan_loops *const builds[] = { &scans_gcc_plain,
						   &scans_clang_plain,
						   &scans_gcc_native,
						   &scans_clang_native };

enum peers {
	AT_O2 = 2,
	NATIVE = 4
};

static const char *const scan_names[] = { "count", "filter", "histogram",
					  "sum-field", "sum-ints" };

static void measure_case(struct figure *figure, enum scan scan, int layout,
			 enum peers peers, size_t items)
{
	pass_fn *ours = scan_loops.of[layout][scan][LIBRARY];
	struct trial trial = { .items = items, .rounds = ROUNDS };
	struct scan_input *input =
		ours ? make_scan_input(&trial, layout, scan) : NULL;
	pass_fn *candidates[2 * NATIVE] = { NULL };

	if (!input) {
		trial_free(&trial);
		return;
	}
	for (size_t i = 0; i < 2 * (size_t)peers; i++)
		candidates[i] = items == IN_MEMORY ?
					builds[i / 2]->just_read :
					builds[i / 2]->of[layout][scan][i % 2];
	if (items == IN_MEMORY) {
		uint64_t sum = builds[0]->just_read(input);

		input->read_correction = ours(input) - sum;
	}

	snprintf(trial.name, sizeof(trial.name), "%s/%s", scan_names[scan],
		 layout == WORD32 ? "word32" : ptrtag_kind_name(layout));
	trial_add(&trial, "peer",
		  fastest(candidates, ARRAY_SIZE(candidates), input), input);
	ptrtag_scan_force(NULL);
	add_scan_path(&trial, getenv("SCAN_PATH") ?: ptrtag_scan_path(), ours,
		      input);
	measure_trial(figure, &trial);
}

static void measure_layouts(struct figure *figure, enum scan scan,
			    enum peers peers, size_t items)
{
	/* just_read() takes whole words. */
	for (int layout = items == IN_MEMORY; layout < NR_LAYOUTS; layout++)
		measure_case(figure, scan, layout, peers, items);
}

static double against_native(enum scan scan)
{
	struct figure figure = { 0 };

	measure_layouts(&figure, scan, NATIVE, IN_CACHE);
	return figure.worst;
}

double measure_count(void)
{
	return against_native(COUNT_SET);
}

double measure_filter(void)
{
	return against_native(FILTER);
}

double measure_gather(void)
{
	return against_native(SUM_FIELD);
}

double measure_reduce(void)
{
	struct figure figure = { 0 };

	measure_layouts(&figure, HISTOGRAM, AT_O2, IN_CACHE);
	measure_layouts(&figure, SUM_INTS, AT_O2, IN_CACHE);
	return figure.worst;
}

double measure_stream(void)
{
	struct figure figure = { 0 };

	measure_layouts(&figure, COUNT_SET, NATIVE, IN_MEMORY);
	measure_layouts(&figure, HISTOGRAM, NATIVE, IN_MEMORY);
	measure_layouts(&figure, SUM_INTS, NATIVE, IN_MEMORY);
	return figure.worst;
}
