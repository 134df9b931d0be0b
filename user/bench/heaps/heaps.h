/* SPDX-License-Identifier: MIT */
/* The data structures of structures.h, on each allocator. */
#ifndef PTRTAG_BENCH_HEAPS_HEAPS_H
#define PTRTAG_BENCH_HEAPS_HEAPS_H

#include <stdbool.h>
#include <stdint.h>

enum job {
	HASH_BUILD,
	HASH_LOOKUP,
	SEARCH_TREE,
	FULL_TREE,
	LIST,
	ALLOC_FREE,
	/* Only in abi/program.c. */
	REGISTERS,
	CALLS,
	FLOATING_POINT,
	POSITION_INDEPENDENT,
	SYSTEM_CALLS,
};

#define LOOKUPS 1000000
#define SEARCHES 100000

struct job_input {
	enum job job;
	uint32_t items;
	bool small_pages;
};

/* Each is a pass for a process of its own, and takes a struct job_input. */
uint64_t on_malloc(const void *input);
uint64_t on_pool_pointers(const void *input);
uint64_t on_pool_references(const void *input);

#endif
