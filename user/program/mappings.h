/* SPDX-License-Identifier: MIT */
/* The memory of one process: where each mapping is, and what. */
#ifndef PTRTAG_PROGRAM_MAPPINGS_H
#define PTRTAG_PROGRAM_MAPPINGS_H

#include "common/error.h"

#define MAX_MAPPINGS 4000000

struct mapping {
	uint64_t start, last; /* the addresses of its first and last bytes */
	char *name; /* empty for anonymous memory */
	bool is_accessible;
};

struct mappings {
	struct mapping *all;
	size_t count;
};

/* It copies @name. */
void add_mapping(struct mappings *mappings, uint64_t start, uint64_t last,
		 const char *name, bool is_accessible);
void free_mappings(struct mappings *mappings);

/* NULL if @address is in none. */
const struct mapping *mapping_at(const struct mappings *mappings,
				 uint64_t address);

/*
 * From /proc/PID/maps or smaps, gdb's "info proc mappings", or an Android
 * tombstone. Other lines are passed over.
 */
bool read_mappings(FILE *file, struct mappings *mappings, struct error *error);
bool read_mappings_of(int pid, struct mappings *mappings, struct error *error);

#endif
