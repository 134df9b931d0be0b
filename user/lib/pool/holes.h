/* SPDX-License-Identifier: MIT */
/*
 * Where a range's free memory lies: a bit for each unit, so neighbours join by
 * themselves and nothing is stored in the memory itself. A hole is a run of free
 * units. A tree of summaries finds the lowest hole that is long enough.
 *
 * Positions and lengths are in units. An alignment is 0, 1 or 2, for 2^n units.
 */
#ifndef PTRTAG_LIB_POOL_HOLES_H
#define PTRTAG_LIB_POOL_HOLES_H

#include "tables.h"

/* tables.arrays[OWNERS_TABLE] is not used here: it only grows with the rest. */
#define OWNERS_TABLE 1

struct holes {
	struct tables tables;
	size_t capacity; /* the tables have room for so many units */
	size_t end; /* no unit from here on is in a hole */
	unsigned int height; /* of the tree, above its leaves */
};

/* On failure it sets errno. */
bool ptrtag_holes_make_room(struct holes *holes, size_t capacity,
			    size_t owners_bytes);

/* Moves the end up, within the capacity. The new units are in use. */
void ptrtag_holes_extend(struct holes *holes, size_t end);

/* Leaves no hole, and moves the end to 0. */
void ptrtag_holes_clear(struct holes *holes);

void ptrtag_holes_add(struct holes *holes, size_t from, size_t to);
void ptrtag_holes_remove(struct holes *holes, size_t from, size_t to);

/* Whether all those units are free. */
bool ptrtag_holes_cover(const struct holes *holes, size_t from, size_t to);

/* The first unit that is, or is not, free; @limit if there is none before that. */
size_t ptrtag_holes_next(const struct holes *holes, size_t from, size_t limit,
			 bool is_free);

/* Where the hole that ends at @end starts, or @limit if that is higher. */
size_t ptrtag_hole_start(const struct holes *holes, size_t end, size_t limit);

typedef void piece_fn(void *context, size_t from, size_t to);

/*
 * Removes room for objects of @length from the lowest hole that has any, and from
 * those near it, up to @most units in all. Returns how many units that was.
 */
size_t ptrtag_holes_take(struct holes *holes, size_t length,
			 unsigned int alignment, size_t most, piece_fn *found,
			 void *context);

#endif
