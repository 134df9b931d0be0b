// SPDX-License-Identifier: MIT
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
} targets[] = {
	{ "startup", 5, measure_startup },
	{ "probe-command", 2, measure_probe_command },
	{ "specialised", 0.97, measure_specialised },
	{ "generic", 2, measure_generic },
	{ "int", 5, measure_int },
	{ "double", 2, measure_double },
	{ "pool-alloc", 2, measure_pool_alloc },
	{ "pool-tree", 2, measure_pool_tree },
	{ "pool-hash", 2, measure_pool_hash },
	{ "pool-lookup", 1, measure_pool_lookup },
	{ "pool-memory", 2.5, measure_pool_memory },
	{ "count", 3, measure_count },
	{ "filter", 2, measure_filter },
	{ "gather", 2, measure_gather },
	{ "reduce", 3, measure_reduce },
	{ "stream", 0.85, measure_stream },
	{ "batch", 3, measure_batch },
	{ "batch-skewed", 2, measure_batch_skewed },
	{ "hot-first", 2, measure_hot_first },
	{ "survey", 3, measure_survey },
	{ "trace", 0.95, measure_trace },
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
	struct problem problem;
	int cpu = ANY_CPU;

	if (argc < 2)
		give_up("usage: targets DIRECTORY [NAME,NAME...]");
	programs_directory = argv[1];
	for (char *names = argv[2]; names;)
		wanted[find(strsep(&names, ",")) - targets] = true;
	sched_getaffinity(0, sizeof(all_cpus), &all_cpus);

	for_each(target, targets) {
		double figure;

		if (argc > 2 && !wanted[target - targets])
			continue;
		if (!pin_to_cpu(&cpu, &problem))
			give_up("%s", problem.text);
		figure = target->measure();
		printf("%-14s %6.2f  %-5g %s\n", target->name, figure,
		       target->goal, figure >= target->goal ? "ok" : "short");
		fflush(stdout);
	}
	return 0;
}
