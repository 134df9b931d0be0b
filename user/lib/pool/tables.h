/* SPDX-License-Identifier: MIT */
/*
 * Arrays that grow together, in one mapping. What is new reads as zero, and takes
 * no memory until it is written. Only the first may be large: the others are copied.
 */
#ifndef PTRTAG_LIB_POOL_TABLES_H
#define PTRTAG_LIB_POOL_TABLES_H

#include "../util.h"

#define MOST_TABLES 20

struct tables {
	void *arrays[MOST_TABLES];
	size_t sizes[MOST_TABLES];
	size_t mapped;
};

/* No size may shrink. On failure it sets errno, and changes nothing. */
bool ptrtag_tables_grow(struct tables *tables, const size_t sizes[MOST_TABLES]);
void ptrtag_tables_close(struct tables *tables);

#endif
