// SPDX-License-Identifier: MIT
#include "chase.h"
#include "common/random.h"
#include "values.h"

/*
 * A pass takes this many steps round one random cycle, from where the last one
 * stopped, so a large cycle never settles in the cache. The tags repeat along
 * the cycle, and so every pass has the same sum.
 */
#define STEPS 10000
#define NR_TAGS 4

/*
 * @v holds a single value: the link at which the last pass stopped, where this
 * one goes on.
 */
PTRTAG_BODY uint64_t follow(struct ptrtag_scheme s, struct values v)
{
	struct values at = v;
	uint64_t total = 0;

	for (size_t step = 0; step < STEPS; step++) {
		total += tag_at(s, at, 0);
		at.array = (void *)object_at(s, at, 0);
	}
	if (s.kind == FAT)
		FAT_AT(v, 0) = FAT_AT(at, 0);
	else
		WORD_AT(v, 0) = WORD_AT(at, 0);
	return total;
}

DEFINE_PASSES(chase, POINTERS, follow(s, v));

static void add_cycle(struct trial *trial, int form, const uint32_t *order)
{
	const struct ptrtag_scheme s = form_scheme(form, POINTERS);
	/* Even a 32-bit link is aligned as the schemes were promised. */
	size_t size = form == FAT ? sizeof(struct fat) : 8;
	struct values *cursor = trial_alloc(trial, 1, sizeof(*cursor));
	struct values *links = new_values(trial, size);
	size_t n = trial->items;

	if (!cursor || !links)
		return;
	cursor->array = trial_alloc(trial, 1, size);
	for (size_t i = 0; cursor->array && i <= n; i++) {
		/* The cursor is a copy of the first link. */
		struct values link = *cursor;
		void *to = (char *)links->array + order[(i + 1) % n] * size;

		if (i < n)
			link.array = (char *)links->array + order[i] * size;
		if (form == FAT)
			FAT_AT(link, 0) = (struct fat){ .tag = i % NR_TAGS,
							.pointer = to };
		else
			WORD_AT(link, 0) =
				ptrtag_pack_unchecked(s, to, i % NR_TAGS);
	}
	trial_add(trial, form_name(form), chase.of[form], cursor);
}

void prepare_chase(struct trial *trial, const void *unused)
{
	uint32_t *order = trial_alloc(trial, trial->items, sizeof(*order));
	uint64_t seed = 1;

	(void)unused;
	if (!order)
		return;
	random_order(order, trial->items, &seed);
	for (int form = FAT; form < NR_FORMS; form++)
		if (trial_wants(trial, form_name(form)) &&
		    form_can_run(trial, form, POINTERS, NR_TAGS))
			add_cycle(trial, form, order);
	trial->items = STEPS;
}
