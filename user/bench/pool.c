// SPDX-License-Identifier: MIT
/* The pool group: what 32-bit references gain, and what huge pages do. */
#include "jobs.h"

static void prepare(struct trial *trial, const void *job)
{
	const struct job_input *in =
		new_job_inputs(trial, *(const enum job *)job);

	if (!in)
		return;
	trial_add_child(trial, "malloc", on_malloc, in);
	trial_add_child(trial, "pointers-small", on_pool_pointers, &in[1]);
	trial_add_child(trial, "pointers-huge", on_pool_pointers, &in[0]);
	trial_add_child(trial, "refs-small", on_pool_references, &in[1]);
	trial_add_child(trial, "refs-huge", on_pool_references, &in[0]);
}

static const size_t allocations[] = { 1000000, 0 };

static const struct workload workloads[] = {
	STRUCTURE_WORKLOADS(prepare),
	{ "alloc", "allocate and free, a thousand at a time", allocations,
	  prepare, JOB(ALLOC_FREE) },
};

const struct group pool_group = { "pool", workloads, ARRAY_SIZE(workloads) };
