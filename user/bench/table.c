// SPDX-License-Identifier: MIT
#include "render.h"

static const char *const counter_headings[NR_COUNTERS] = {
	"cycles", "instrs", "branches", "br-miss", "c-miss",
};

void print_bench_setup(const struct meter *meter, int cpu)
{
	bool counting = meter->fds[CYCLES] >= 0;

	printf("Pinned to CPU %d, timed by the %s", cpu,
	       meter_clock_name(meter));
	if (counting)
		printf(", counted by PMU %s", meter->pmu.name);
	puts(".");
	if (*meter->shortfall.text)
		printf("%s: %s.\n",
		       counting ? "Counters are missing" : "No counters",
		       meter->shortfall.text);
	puts("Figures are medians for one item; a ratio is of times, with its 95% interval.");
}

static void print_count(struct count count, size_t items)
{
	if (count.status == COUNTED)
		printf(" %8.3f", count.value / (double)items);
	else if (count.status != MISSING)
		printf(" %8s", count_status_name(count.status));
}

static void print_row(const struct trial *trial, const struct variant *variant)
{
	struct estimate ratio = variant->ratio;

	printf("  %-18s", variant->name);
	if (!variant->pass) {
		printf(" not run: %s\n", variant->why_not);
		return;
	}
	printf(" %8.3f", variant->median.cpu_ns / (double)trial->items);
	if (trial->nodes && variant->median.peak_bytes > 0)
		printf(" %8.1f",
		       variant->median.peak_bytes / (double)trial->nodes);
	else if (trial->nodes)
		printf(" %8s", "unknown");
	for_each(count, variant->median.counts)
		print_count(*count, trial->items);
	if (variant == trial->variants)
		puts("  baseline");
	else
		printf("  %.2f (%.2f to %.2f) %s\n", ratio.median, ratio.low,
		       ratio.high, ratio_verdict(ratio));
}

void print_trial(const struct trial *trial, const struct meter *meter)
{
	printf("\n%s: %s\n  %-18s %8s", trial->name, trial->about, "", "ns");
	if (trial->nodes)
		printf(" %8s", "B/node");
	for (enum counter counter = 0; counter < NR_COUNTERS; counter++)
		if (meter->fds[counter] >= 0)
			printf(" %8s", counter_headings[counter]);
	puts("  ratio");
	for (size_t i = 0; i < trial->nr_variants; i++)
		print_row(trial, &trial->variants[i]);
}
