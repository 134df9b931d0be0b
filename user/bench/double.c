// SPDX-License-Identifier: MIT
/* The double group: doubles in the word, against boxed ones. */
#include <string.h>

#include "catalogue.h"
#include "common/random.h"
#include "values.h"

/*
 * Each sums a share of the array. With one, the adder's latency would hide
 * every difference, and a single stream does not get memory's full speed.
 */
#define LANES 4

PTRTAG_BODY double double_at(struct ptrtag_scheme s, struct values v, size_t i)
{
	if (s.kind == FAT)
		return FAT_AT(v, i).tag == FAT_DOUBLE ? FAT_AT(v, i).real : 0;
	if (__builtin_expect(ptrtag_is_double(s, WORD_AT(v, i)), 1))
		return ptrtag_double(s, WORD_AT(v, i));
	return has_tag_at(s, v, i, 0) ? *(const double *)object_as(s, v, i, 0) :
					0;
}

/* With @boxed, the values are plain pointers that need no check at all. */
PTRTAG_BODY uint64_t sum(struct ptrtag_scheme s, struct values v, bool boxed)
{
	const double *const *boxes = v.array;
	double lanes[LANES] = { 0 }, total;
	size_t share = v.items / LANES;
	uint64_t bits;

	for (size_t i = 0; i < share; i++) {
#pragma GCC unroll 4
		for (size_t lane = 0; lane < LANES; lane++)
			lanes[lane] +=
				boxed ? *boxes[lane * share + i] :
					double_at(s, v, lane * share + i);
	}
	total = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
	memcpy(&bits, &total, sizeof(bits));
	return bits;
}

static uint64_t sum_boxed(const void *input)
{
	return sum(form_scheme(FAT, NUMBERS), *(const struct values *)input,
		   true);
}

DEFINE_PASSES(sums, NUMBERS, sum(s, v, false));

static uint64_t sum_by_scan(const void *input)
{
	const struct values *v = input;
	double total = ptrtag_sum_doubles(form_scheme(PTRTAG_NAN_BOX, NUMBERS),
					  v->array, v->items);
	uint64_t bits;

	memcpy(&bits, &total, sizeof(bits));
	return bits;
}

static void prepare(struct trial *trial, const void *unused)
{
	double *heap = trial_alloc(trial, trial->items, sizeof(*heap));
	struct values *boxed = new_values(trial, sizeof(double *));
	struct values *fat = new_values(trial, sizeof(struct fat));
	struct values *bare;
	uint64_t seed = 1;

	(void)unused;
	if (!heap || !boxed || !fat)
		return;
	for (size_t i = 0; i < trial->items; i++) {
		/*
		 * The values have few digits, so that a sum is the same in the
		 * x87's wider registers.
		 */
		heap[i] = (double)(int16_t)next_random(&seed) / 64;
		((double **)boxed->array)[i] = &heap[i];
		FAT_AT(*fat, i) = (struct fat){ FAT_DOUBLE, .real = heap[i] };
	}
	trial_add(trial, "boxed", sum_boxed, boxed);
	add_forms(trial, &sums, fat, 1, PTRTAG_LAST_KIND);
	/* In nan-box, the doubles themselves are the words. */
	if (PTRTAG_WORD_BITS == 64 &&
	    (bare = trial_alloc(trial, 1, sizeof(*bare)))) {
		*bare = (struct values){ .array = heap, .items = trial->items };
		trial_add(trial, "scan", sum_by_scan, bare);
	}
}

static const size_t sizes[] = { 10000, 1000000, 32000000, 0 };

static const struct workload workloads[] = {
	{ "sum", "sum doubles; schemes that hold none box them, in order",
	  sizes, prepare, NULL },
};

const struct group double_group = { "double", workloads,
				    ARRAY_SIZE(workloads) };
