/* SPDX-License-Identifier: MIT */
/* Benchmark results as an SVG chart: a panel of bars for each trial. */
#ifndef PTRTAG_BENCH_CHART_H
#define PTRTAG_BENCH_CHART_H

#include <stdio.h>

#include "trial.h"

/* Only the trials' names and medians are read, so they may have been freed. */
void draw_chart(FILE *out, const struct trial *trials, size_t nr_trials,
		const char *clock);

#endif
