// SPDX-License-Identifier: GPL-2.0
/* targets DIRECTORY [NAME,NAME...] prints: NAME FIGURE GOAL ok|short. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "bench/pin.h"
#include "targets.h"

static const struct target {
	const char *name;
	double goal;
	double (*measure)(void);
	bool on_request;
} targets[] = {
	{ "startup", 5, measure_startup, false },
	{ "probe-command", 3.5, measure_probe_command, false },
	{ "value-vm", 0.97, measure_value_vm, false },
	{ "value-debug", 0.67, measure_value_debug, false },
	{ "atomic", 0.95, measure_atomic, false },
	{ "specialised", 0.97, measure_specialised, false },
	{ "generic", 2, measure_generic, false },
	{ "double", 2, measure_double, false },
	{ "pool-alloc", 3, measure_pool_alloc, false },
	{ "pool-tree", 1.5, measure_pool_tree, false },
	{ "pool-hash", 1, measure_pool_hash, false },
	{ "pool-lookup", 1, measure_pool_lookup, false },
	{ "pool-limit", 0.9, measure_pool_limit, false },
	{ "pool-threads", 2, measure_pool_threads, false },
	{ "pool-memory", 2.5, measure_pool_memory, false },
	{ "pool-peak", 0.8, measure_pool_peak, false },
	{ "scan-short", 1, measure_scan_short, false },
	{ "scan-long", 1, measure_scan_long, false },
	{ "count", 3, measure_count, false },
	{ "filter", 2, measure_filter, false },
	{ "gather", 2, measure_gather, false },
	{ "reduce", 4, measure_reduce, false },
	{ "stream", 0.95, measure_stream, false },
	{ "batch", 4, measure_batch, false },
	{ "batch-skewed", 4, measure_batch_skewed, false },
	{ "batch-short", 1, measure_batch_short, false },
	{ "hot-first", 2, measure_hot_first, false },
	{ "survey", 2, measure_survey, false },
	{ "trace", 0.95, measure_trace, false },
	{ "try", 0.9, measure_try, false },
	{ "inspect-code", 100, measure_inspect_code, false },
	{ "survey-scale", 0.9, measure_survey_scale, true },
	{ "shared-library", 0, measure_shared_library, true },
};

const char *programs_directory;

static cpu_set_t all_cpus;

void use_all_cpus(void)
{
	sched_setaffinity(0, sizeof(all_cpus), &all_cpus);
}

void give_up(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fputs("targets: ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
	va_end(args);
	exit(2);
}

static const struct target *find(const char *name)
{
	for_each(target, targets)
		if (!strcmp(name, target->name))
			return target;
	give_up("no target is called '%s'", name);
}

int main(int argc, char **argv)
{
	bool wanted[ARRAY_SIZE(targets)] = { false };
	struct error error;
	int cpu = ANY_CPU;

	if (argc < 2)
		give_up("usage: targets DIRECTORY [NAME,NAME...]");
	programs_directory = argv[1];
	for (char *names = argv[2]; names;)
		wanted[find(strsep(&names, ",")) - targets] = true;
	sched_getaffinity(0, sizeof(all_cpus), &all_cpus);

	for_each(target, targets) {
		double figure;

		if (argc > 2 ? !wanted[target - targets] : target->on_request)
			continue;
		if (!pin_to_cpu(&cpu, &error))
			give_up("%s", error.text);
		figure = target->measure();
		printf("%-14s %6.2f", target->name, figure);
		if (target->goal)
			printf("  %-5g %s", target->goal,
			       figure >= target->goal ? "ok" : "short");
		putchar('\n');
		fflush(stdout);
	}
	return 0;
}
