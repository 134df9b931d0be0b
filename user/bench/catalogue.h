/* SPDX-License-Identifier: MIT */
/* The workloads, and picking among them by name. */
#ifndef PTRTAG_BENCH_CATALOGUE_H
#define PTRTAG_BENCH_CATALOGUE_H

#include "trial.h"

struct workload {
	const char *name; /* the size is appended: count-10k */
	const char *about;
	const size_t *sizes; /* ends with 0 */
	/* Adds the variants, for trial->items items. */
	void (*prepare)(struct trial *trial, const void *argument);
	const void *argument;
};

struct group {
	const char *name;
	const struct workload *workloads;
	size_t nr_workloads;
};

extern const struct group tag_group, int_group, double_group, pool_group,
	abi_group, scan_group, dispatch_group;

/*
 * A pattern is GROUP[/WORKLOAD[/VARIANT]], or a WORKLOAD alone. Each part is
 * for name_matches().
 */
struct cursor {
	char parts[3][64];
	size_t nr_parts;
	size_t group, workload, size;
	const struct workload *current;
};

/* Returns false if @pattern has too many parts, or one is too long. */
bool cursor_start(struct cursor *cursor, const char *pattern);

/* Names the next matching trial in *@trial, and returns false at the end. */
bool cursor_next(struct cursor *cursor, struct trial *trial);

/*
 * Makes its inputs, and keeps the baseline and the variants that match.
 * Returns false if none does.
 */
bool cursor_prepare(const struct cursor *cursor, struct trial *trial);

#endif
