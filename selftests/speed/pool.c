// SPDX-License-Identifier: GPL-2.0
/* The pool's targets. The peer is mimalloc; the others are shown beside it. */
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/jobs.h"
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

static double measure(const char *name, enum job job, size_t items, bool memory)
{
	struct trial trial = { .items = items, .rounds = ROUNDS };
	const struct job_input *in = new_job_inputs(&trial, job);
	const struct peer peers[] = {
		{ "mimalloc", { "MIMALLOC_LARGE_OS_PAGES=1" }, in },
		{ "jemalloc",
		  { "MALLOC_CONF=thp:always,metadata_thp:auto" },
		  in },
		{ "glibc",
		  { "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432" },
		  in },
	};
	const struct variant *ours = trial.variants;
	double figure = 0;

	if (!in)
		give_up("%s needs more memory than can be spared", name);
	snprintf(trial.name, sizeof(trial.name), "%s", name);
	trial_add_child(&trial, "ours", on_pool_references, in);
	for_each(peer, peers)
		trial_add_child(&trial, peer->name, execute, peer);
	run_or_give_up(&trial);

	for (size_t i = ARRAY_SIZE(peers); i; i--) {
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
	return measure("pool-alloc", ALLOC_FREE, 10000000, false);
}

double measure_pool_tree(void)
{
	return measure("pool-tree", FULL_TREE, (1 << 23) - 1, false);
}

double measure_pool_hash(void)
{
	return measure("pool-hash", HASH_BUILD, 10000000, false);
}

double measure_pool_lookup(void)
{
	return measure("pool-lookup", HASH_LOOKUP, 10000000, false);
}

double measure_pool_memory(void)
{
	return measure("pool-memory", SEARCH_TREE, 10000000, true);
}
