// SPDX-License-Identifier: GPL-2.0
/* The pool's targets. The peer is mimalloc; the others are shown beside it. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/jobs.h"
#include "../support/workload-names.h"
#include "targets.h"

#define ROUNDS 7

struct peer {
	const char *name;
	char *environment[4]; /* that gives it huge pages */
	const struct job_input *in;
};

static uint64_t execute(const void *input)
{
	const struct peer *peer = input;
	struct job_arguments arguments = job_arguments(peer->in);
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/on-%s", programs_directory,
		 peer->name);
	execle(path, path, arguments.job, arguments.items, (char *)NULL,
	       peer->environment);
	return 0;
}

enum cost {
	TIME,
	MEMORY,
	TIME_AGAINST_A_BUMP
};

/* The first peer gives the figure. */
static double measure(const char *name, enum job job, size_t items,
		      enum cost cost_of)
{
	struct trial trial = { .items = items, .rounds = ROUNDS };
	const struct job_input *in = new_job_inputs(&trial, job);
	const bool memory = cost_of == MEMORY,
		   is_limit = cost_of == TIME_AGAINST_A_BUMP;
	const struct peer peers[] = {
		{ is_limit ? "bump" : "mimalloc",
		  { "MIMALLOC_LARGE_OS_PAGES=1" },
		  in },
		{ "jemalloc",
		  { "MALLOC_CONF=thp:always,metadata_thp:auto" },
		  in },
		{ "glibc",
		  { "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432" },
		  in },
	};
	const size_t nr_peers = is_limit ? 1 : ARRAY_SIZE(peers);
	const struct variant *ours = trial.variants;
	double figure = 0;

	if (!in)
		give_up("%s needs more memory than can be spared", name);
	snprintf(trial.name, sizeof(trial.name), "%s", name);
	trial_add_child(&trial, "ours", on_pool_references, in);
	for (const struct peer *peer = peers; peer < peers + nr_peers; peer++)
		trial_add_child(&trial, peer->name, execute, peer);
	run_or_give_up(&trial);

	for (size_t i = nr_peers; i; i--) {
		const struct variant *peer = &trial.variants[i];
		double our_cost = memory ? ours->median.peak_bytes :
					   ours->median.cpu_ns;
		double cost = memory ? peer->median.peak_bytes :
				       peer->median.cpu_ns;
		struct estimate gain = { cost / our_cost, cost / our_cost,
					 cost / our_cost };

		if (!memory)
			gain = peer->ratio;
		add_case(&(struct figure){ 0 }, peer->name,
			 our_cost / (double)trial.items,
			 cost / (double)trial.items, gain);
		figure = gain.median;
	}
	trial_free(&trial);
	return figure;
}

double measure_pool_alloc(void)
{
	return measure("pool-alloc", ALLOC_FREE, 10000000, TIME);
}

double measure_pool_tree(void)
{
	return measure("pool-tree", FULL_TREE, (1 << 23) - 1, TIME);
}

double measure_pool_hash(void)
{
	return measure("pool-hash", HASH_BUILD, 10000000, TIME);
}

double measure_pool_lookup(void)
{
	return measure("pool-lookup", HASH_LOOKUP, 10000000, TIME);
}

double measure_pool_memory(void)
{
	return measure("pool-memory", SEARCH_TREE, 10000000, MEMORY);
}

double measure_pool_limit(void)
{
	return fmin(measure("pool-limit", FULL_TREE, (1 << 23) - 1,
			    TIME_AGAINST_A_BUMP),
		    measure("pool-limit", HASH_BUILD, 10000000,
			    TIME_AGAINST_A_BUMP));
}

static void compare_workloads(struct figure *figure, const char *name,
			      char *mib, timer_fn *cost, size_t rounds)
{
	char ours[PATH_MAX], peer[PATH_MAX];

	compare_programs(figure, name, cost, rounds,
			 (char *[]){ built(ours, "heap-workloads-ours"),
				     (char *)name, mib, NULL },
			 (char *[]){ built(peer, "heap-workloads-peer"),
				     (char *)name, mib, NULL });
}

double measure_pool_threads(void)
{
	struct figure figure = { 0 };

	use_all_cpus();
	compare_workloads(&figure, "handing_over", "100", wall_time, 15);
	return figure.worst;
}

/* The program says it: a child's ru_maxrss starts at its parent's. */
static double peak_mib(char *const *argv)
{
	struct run run;

	run_program(argv, &run);
	return strtod(run.output, NULL) / 1024;
}

#define COMPARE_PEAKS(name, bound) \
	compare_workloads(&figure, #name, "100", peak_mib, 1);

double measure_pool_peak(void)
{
	struct figure figure = { 0 };

	use_all_cpus();
	EACH_WORKLOAD(COMPARE_PEAKS)
	return figure.worst;
}
