// SPDX-License-Identifier: GPL-2.0
/* Prints how long a fresh process's first detection takes, in nanoseconds. */
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#ifdef PEER
#include <cpu_features/cpuinfo_x86.h>

static bool detect(void)
{
	return GetX86Info().features.sse2;
}
#else
#include <ptrtag.h>

/* Low bits need no detection at all; these needs take all of it. */
static bool detect(void)
{
	const struct ptrtag_needs needs = { .tag_bits = 11, .align = 8 };
	struct ptrtag_scheme s;

	return !ptrtag_select(&needs, &s);
}
#endif

int main(void)
{
	struct timespec start, end;
	bool ok;

	/* The first reading pays for finding the clock. */
	clock_gettime(CLOCK_MONOTONIC, &end);
	clock_gettime(CLOCK_MONOTONIC, &start);
	ok = detect();
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%ld\n", (end.tv_sec - start.tv_sec) * 1000000000L +
				end.tv_nsec - start.tv_nsec);
	return !ok;
}
