/* SPDX-License-Identifier: MIT */
/* What the pool and abi groups share. */
#ifndef PTRTAG_BENCH_JOBS_H
#define PTRTAG_BENCH_JOBS_H

#include "catalogue.h"
#include "heaps/heaps.h"

extern const size_t node_counts[];

#define JOB(which) (&(const enum job){ which })

/* clang-format off */
#define STRUCTURE_WORKLOADS(prepare)                                           \
	{ "hash-build", "build a chained hash map", node_counts, prepare,      \
	  JOB(HASH_BUILD) },                                                   \
	{ "hash-lookup", "look up random keys in it", node_counts, prepare,    \
	  JOB(HASH_LOOKUP) },                                                  \
	{ "search-tree", "build a balanced tree, and search it 100,000 times", \
	  node_counts, prepare, JOB(SEARCH_TREE) },                            \
	{ "full-tree", "build and walk a full binary tree", node_counts,       \
	  prepare, JOB(FULL_TREE) },                                           \
	{ "list", "build and walk a list", node_counts, prepare, JOB(LIST) }
/* clang-format on */

/*
 * The job's input, and a second like it that asks for small pages. NULL if the
 * job would need too much memory.
 */
struct job_input *new_job_inputs(struct trial *trial, enum job job);

/* For a job that is a program of its own. */
struct job_arguments {
	char job[12], items[12];
};

struct job_arguments job_arguments(const struct job_input *in);

#endif
