// SPDX-License-Identifier: MIT
/* A mark-and-sweep collector. Pairs, strings and boxes all come from malloc(). */
#include <stdlib.h>

#include "vm.h"

#define LEAST_LIMIT 4096

struct header {
	_Alignas(8) struct header *next;
	bool is_marked;
};

bool heap_is_crowded;

static struct header *objects;
static size_t nr_objects, limit = LEAST_LIMIT;

void *allocate(size_t size)
{
	struct header *header = malloc(sizeof(*header) + size);

	if (!header)
		fail("out of memory", "");
	*header = (struct header){ .next = objects };
	objects = header;
	heap_is_crowded = ++nr_objects > limit;
	return header + 1;
}

const double *box_double(double d)
{
	double *box = allocate(sizeof(*box));

	*box = d;
	return box;
}

/* Returns whether @v is a pair that was not marked before. */
static bool mark_one(value v)
{
	struct header *header = value_reference(v);

	if (!header || header[-1].is_marked)
		return false;
	header[-1].is_marked = true;
	return value_is_pair(v);
}

/* Pairs can nest deeper than the C stack, so those that wait go in an array. */
static void mark(value v, struct pair **waiting)
{
	size_t n = 0;

	if (mark_one(v))
		waiting[n++] = value_as_pair(v);
	while (n) {
		const struct pair *pair = waiting[--n];

		if (mark_one(pair->cdr))
			waiting[n++] = value_as_pair(pair->cdr);
		if (mark_one(pair->car))
			waiting[n++] = value_as_pair(pair->car);
	}
}

static void sweep(void)
{
	for (struct header **link = &objects, *header; (header = *link);) {
		if (header->is_marked) {
			header->is_marked = false;
			link = &header->next;
		} else {
			*link = header->next;
			free(header);
			nr_objects--;
		}
	}
}

void collect(const struct program *program, const value *roots, size_t n)
{
	struct pair **waiting =
		malloc((nr_objects + 1) * sizeof(struct pair *));

	if (!waiting)
		fail("out of memory", "");
	for (size_t i = 0; i < n; i++)
		mark(roots[i], waiting);
	for (size_t i = 0; i < program->size; i++)
		mark(program->code[i].literal, waiting);
	free(waiting);

	sweep();
	limit = 2 * nr_objects + LEAST_LIMIT;
	heap_is_crowded = false;
}
