// SPDX-License-Identifier: MIT
/* The tag group: what it costs to read a tag and to follow a pointer. */
#include "catalogue.h"
#include "random.h"

#define NR_TAGS 8
#define WANTED_TAG 1

struct object {
	uint64_t field;
};

struct fat_pointer {
	const struct object *object;
	uintptr_t tag;
};

struct input {
	const void *array;
	size_t items;
};

struct passes {
	pass_fn *fat;
	pass_fn *by_kind[PTRTAG_MID_BITS + 1];
};

static const struct ptrtag_needs needs = { .tag_bits = 3, .align = 8 };

PTRTAG_HELPER_ uint64_t count_words(struct ptrtag_scheme s,
				    const struct input *input)
{
	const ptrtag_word *words = input->array;
	uint64_t count = 0;

	for (size_t i = 0; i < input->items; i++)
		count += ptrtag_tag(s, words[i]) == WANTED_TAG;
	return count;
}

static uint64_t count_fat(const void *argument)
{
	const struct input *input = argument;
	const struct fat_pointer *fat = input->array;
	uint64_t count = 0;

	for (size_t i = 0; i < input->items; i++)
		count += fat[i].tag == WANTED_TAG;
	return count;
}

PTRTAG_HELPER_ uint64_t sum_words(struct ptrtag_scheme s,
				  const struct input *input)
{
	const ptrtag_word *words = input->array;
	uint64_t sum = 0;

	for (size_t i = 0; i < input->items; i++)
		if (ptrtag_tag(s, words[i]) == WANTED_TAG)
			sum += ((struct object *)ptrtag_ptr(s, words[i]))->field;
	return sum;
}

static uint64_t sum_fat(const void *argument)
{
	const struct input *input = argument;
	const struct fat_pointer *fat = input->array;
	uint64_t sum = 0;

	for (size_t i = 0; i < input->items; i++)
		if (fat[i].tag == WANTED_TAG)
			sum += fat[i].object->field;
	return sum;
}

#define PASS(work, kind)                                                  \
	static uint64_t work##_##kind(const void *input)                  \
	{                                                                 \
		return work##_words(ptrtag_layout(PTRTAG_##kind, &needs), \
				    input);                               \
	}

/* clang-format off */
#define PASSES(work) \
	PASS(work, LOW_BITS) PASS(work, LOW_BYTE) PASS(work, HIGH_BYTE) \
	PASS(work, HIGH_BITS) PASS(work, MID_BITS) \
	static const struct passes work##_passes = { work##_fat, { NULL, \
		work##_LOW_BITS, work##_LOW_BYTE, work##_HIGH_BYTE, \
		work##_HIGH_BITS, work##_MID_BITS } }
/* clang-format on */

PASSES(count);
PASSES(sum);

static void add_array(struct trial *trial, const char *name, pass_fn *pass,
		      const void *array)
{
	struct input *input = trial_alloc(trial, 1, sizeof(*input));

	if (!input)
		return;
	*input = (struct input){ array, trial->items };
	trial_add(trial, name, pass, input);
}

static void prepare(struct trial *trial, const void *argument)
{
	struct object *objects =
		trial_alloc(trial, trial->items, sizeof(*objects));
	struct fat_pointer *fat =
		trial_alloc(trial, trial->items, sizeof(*fat));
	const struct passes *passes = argument;
	struct ptrtag_facts facts;
	uint64_t seed = 1;

	if (!objects || !fat)
		return;
	for (size_t i = 0; i < trial->items; i++) {
		objects[i].field = next_random(&seed);
		fat[i] = (struct fat_pointer){ &objects[i],
					       next_random(&seed) % NR_TAGS };
	}
	add_array(trial, "fat-pointer", passes->fat, fat);

	ptrtag_detect(&facts);
	for (enum ptrtag_kind kind = 1; kind <= PTRTAG_MID_BITS; kind++) {
		struct ptrtag_scheme s = ptrtag_layout(kind, &needs);
		struct ptrtag_verdict verdict;
		ptrtag_word *words;

		if (ptrtag_explain(&facts, &needs, kind, &verdict)) {
			trial_skip(trial, ptrtag_kind_name(kind),
				   verdict.reason);
			continue;
		}
		words = trial_alloc(trial, trial->items, sizeof(*words));
		for (size_t i = 0; words && i < trial->items; i++)
			words[i] = ptrtag_pack_unchecked(s, fat[i].object,
							 fat[i].tag);
		add_array(trial, ptrtag_name(s), passes->by_kind[kind], words);
	}
}

static const size_t sizes[] = { 10000, 1000000, 0 };

static const struct workload workloads[] = {
	{ "count", "count the words that have one tag", sizes, prepare,
	  &count_passes },
	{ "sum", "sum a field of the objects that have one tag", sizes, prepare,
	  &sum_passes },
};

const struct group tag_group = { "tag", workloads, ARRAY_SIZE(workloads) };
