// SPDX-License-Identifier: MIT
#include "jobs.h"
#include "memory.h"

#define MOST_BYTES_FOR_A_NODE 64

const size_t node_counts[] = { 100000, 1000000, 10000000, 0 };

struct job_input *new_job_inputs(struct trial *trial, enum job job)
{
	struct job_input *in = trial_alloc(trial, 2, sizeof(*in));

	if (job < ALLOC_FREE &&
	    trial->items > spare_memory() / MOST_BYTES_FOR_A_NODE)
		trial->out_of_memory = true;
	if (trial->out_of_memory)
		return NULL;
	in[0] = (struct job_input){ job, (uint32_t)trial->items, false };
	in[1] = (struct job_input){ job, (uint32_t)trial->items, true };
	trial->nodes = job < ALLOC_FREE ? trial->items : 0;
	if (job == HASH_LOOKUP)
		trial->items = LOOKUPS;
	return in;
}

struct job_arguments job_arguments(const struct job_input *in)
{
	struct job_arguments arguments;

	snprintf(arguments.job, sizeof(arguments.job), "%u", in->job);
	snprintf(arguments.items, sizeof(arguments.items), "%u", in->items);
	return arguments;
}
