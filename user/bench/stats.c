// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "stats.h"

static int compare(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

/*
 * The sign test: how many values can be dropped from each end while the chance
 * that the median lies beyond that end stays within 2.5%.
 */
static size_t droppable(size_t n)
{
	double term = 1, tail;
	size_t k = 0;

	for (size_t i = 0; i < n; i++)
		term /= 2;
	for (tail = term;; k++) {
		term *= (double)(n - k) / (double)(k + 1);
		tail += term;
		if (tail > 0.025)
			return k;
	}
}

struct estimate estimate_median(double *values, size_t n)
{
	size_t drop = droppable(n);

	qsort(values, n, sizeof(*values), compare);
	return (struct estimate){
		.median = (values[(n - 1) / 2] + values[n / 2]) / 2,
		.low = values[drop],
		.high = values[n - 1 - drop],
	};
}

const char *ratio_verdict(struct estimate ratio)
{
	if (ratio.high < 1 - NOISE_FLOOR)
		return "faster";
	return ratio.low > 1 + NOISE_FLOOR ? "slower" : "no difference";
}
