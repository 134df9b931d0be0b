/* SPDX-License-Identifier: MIT */
/* Statistics that assume nothing about how timings are distributed. */
#ifndef PTRTAG_BENCH_STATS_H
#define PTRTAG_BENCH_STATS_H

#include <stddef.h>

/* With fewer, no 95% interval for a median exists. */
#define MIN_ROUNDS 6
#define MAX_ROUNDS 1000

/* Where code lies in memory moves its time by about this much. */
#define NOISE_FLOOR 0.02

/* A median, and its 95% confidence interval. */
struct estimate {
	double median, low, high;
};

/* Sorts @values, of which there are MIN_ROUNDS to MAX_ROUNDS. */
struct estimate estimate_median(double *values, size_t n);

/* "faster", "slower" or "no difference", for a ratio of times. */
const char *ratio_verdict(struct estimate ratio);

#endif
