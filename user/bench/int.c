// SPDX-License-Identifier: MIT
/* The int group: small integers in the word, against boxed ones. */
#include "catalogue.h"
#include "common/random.h"
#include "values.h"

#define FAILED UINT64_MAX
#define STEP 3
/* Small enough that the xor loop stays within 31 bits. */
#define INT_MASK 0xfffff

struct box {
	uintptr_t type;
	union {
		intptr_t integer;
		struct box *next_free;
	};
};

struct boxed {
	struct box **boxes;
	size_t items;
	struct box **free_list;
};

PTRTAG_BODY struct box *new_box(struct box **free_list, intptr_t integer)
{
	struct box *box = *free_list;

	*free_list = box->next_free;
	box->type = FAT_INT;
	box->integer = integer;
	return box;
}

/* Replaces the box in *@slot, as an interpreter does with a result. */
PTRTAG_BODY void rebox(struct box **free_list, struct box **slot,
		       intptr_t integer)
{
	struct box *old = *slot;

	*slot = new_box(free_list, integer);
	old->next_free = *free_list;
	*free_list = old;
}

/* x = (x ^ item) + STEP, checking each item's type and each sum. */
static uint64_t xor_boxed(const void *input)
{
	const struct boxed in = *(const struct boxed *)input;
	struct box *free_list = *in.free_list, *x = new_box(&free_list, 0);
	intptr_t result;

	for (size_t i = 0; i < in.items; i++) {
		const struct box *item = in.boxes[i];

		if (item->type != FAT_INT)
			return FAILED;
		rebox(&free_list, &x, x->integer ^ item->integer);
		if (__builtin_add_overflow(x->integer, STEP, &result))
			return FAILED;
		rebox(&free_list, &x, result);
	}
	result = x->integer;
	x->next_free = free_list;
	*in.free_list = x;
	return (uint64_t)result;
}

static uint64_t xor_fat(struct values v)
{
	struct fat x = { .tag = FAT_INT };

	for (size_t i = 0; i < v.items; i++) {
		if (FAT_AT(v, i).tag != FAT_INT ||
		    __builtin_add_overflow(x.integer ^ FAT_AT(v, i).integer,
					   STEP, &x.integer))
			return FAILED;
	}
	return (uint64_t)x.integer;
}

PTRTAG_BODY uint64_t xor_words(struct ptrtag_scheme s, struct values v)
{
	const ptrtag_word step = ptrtag_pack_int_unchecked(s, STEP);
	ptrtag_word x = ptrtag_pack_int_unchecked(s, 0);

	for (size_t i = 0; i < v.items; i++) {
		ptrtag_word item = WORD_AT(v, i);

		if (!ptrtag_is_int(s, item) ||
		    !ptrtag_int_add(s, ptrtag_int_xor(s, x, item), step, &x))
			return FAILED;
	}
	return (uint64_t)ptrtag_int(s, x);
}

/* Where integers are objects too, there is nothing to check. */
static uint64_t mix_boxed(const void *input)
{
	const struct boxed in = *(const struct boxed *)input;
	uint64_t total = 0;

	for (size_t i = 0; i < in.items; i++)
		total += (uint64_t)in.boxes[i]->integer;
	return total;
}

PTRTAG_BODY uint64_t mix(struct ptrtag_scheme s, struct values v)
{
	uint64_t total = 0;

	for (size_t i = 0; i < v.items; i++) {
		if (s.kind == FAT && FAT_AT(v, i).tag == FAT_INT)
			total += (uint64_t)FAT_AT(v, i).integer;
		else if (s.kind != FAT && ptrtag_is_int(s, WORD_AT(v, i)))
			total += (uint64_t)ptrtag_int(s, WORD_AT(v, i));
		else
			total += (uint64_t)((const struct box *)object_as(s, v,
									  i, 0))
					 ->integer;
	}
	return total;
}

DEFINE_PASSES(xors, NUMBERS, s.kind == FAT ? xor_fat(v) : xor_words(s, v));
DEFINE_PASSES(mixes, NUMBERS, mix(s, v));

struct work {
	pass_fn *boxed;
	const struct passes *passes;
	unsigned int percent_ints;
};

static void prepare(struct trial *trial, const void *argument)
{
	enum {
		SPARE_BOXES = 2
	};
	const struct work *work = argument;
	size_t n = trial->items;
	struct box *heap = trial_alloc(trial, n + SPARE_BOXES, sizeof(*heap));
	struct box **boxes = trial_alloc(trial, n + 1, sizeof(struct box *));
	struct boxed *boxed = trial_alloc(trial, 1, sizeof(*boxed));
	struct values *fat = new_values(trial, sizeof(struct fat));
	uint64_t seed = 1;

	if (!heap || !boxes || !boxed || !fat)
		return;
	for (size_t i = 0; i < n; i++) {
		struct fat value = { FAT_INT,
				     .integer = (intptr_t)(next_random(&seed) &
							   INT_MASK) };

		heap[i] = (struct box){ FAT_INT, .integer = value.integer };
		boxes[i] = &heap[i];
		if (next_random(&seed) % 100 >= work->percent_ints)
			value = (struct fat){ .pointer = &heap[i] };
		FAT_AT(*fat, i) = value;
	}
	heap[n].next_free = &heap[n + 1];
	boxes[n] = &heap[n];
	*boxed = (struct boxed){ boxes, n, &boxes[n] };

	trial_add(trial, "boxed", work->boxed, boxed);
	add_forms(trial, work->passes, fat, 1, PTRTAG_LAST_KIND);
}

static const size_t sizes[] = { 10000, 1000000, 10000000, 0 };

static const struct workload workloads[] = {
	{ "xor", "xor and add small integers", sizes, prepare,
	  &(const struct work){ xor_boxed, &xors, 100 } },
	{ "mix-constant", "sum objects, checking each for an integer", sizes,
	  prepare, &(const struct work){ mix_boxed, &mixes, 0 } },
	{ "mix-random", "sum objects, with 10% integers at random", sizes,
	  prepare, &(const struct work){ mix_boxed, &mixes, 10 } },
};

const struct group int_group = { "int", workloads, ARRAY_SIZE(workloads) };
