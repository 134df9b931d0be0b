// SPDX-License-Identifier: MIT
/* The tag group: what it costs to read a tag and to follow a pointer. */
#include "calls.h"
#include "catalogue.h"
#include "chase.h"
#include "common/random.h"
#include "values.h"

#define CHUNK 8
#define RANDOM_TAGS (-1)

struct object {
	uint64_t fields[2];
};

PTRTAG_BODY uint64_t field_if(struct ptrtag_scheme s, struct values v, size_t i,
			      uintptr_t tag, size_t field)
{
	if (!has_tag_at(s, v, i, tag))
		return 0;
	return ((const struct object *)object_as(s, v, i, tag))->fields[field];
}

PTRTAG_BODY uint64_t sum(struct ptrtag_scheme s, struct values v, uintptr_t tag,
			 size_t field)
{
	uint64_t total = 0;

	for (size_t i = 0; i < v.items; i++)
		total += field_if(s, v, i, tag, field);
	return total;
}

PTRTAG_BODY uint64_t sum_chunks(struct ptrtag_scheme s, struct values v)
{
	uint64_t total = 0;

	for (size_t i = 0; i + CHUNK <= v.items; i += CHUNK) {
#pragma GCC unroll 8
		for (size_t j = 0; j < CHUNK; j++)
			total += field_if(s, v, i + j, 1, 0);
	}
	return total;
}

/*
 * Loads through each word without knowing its tag, which must be masked off or
 * ignored by the hardware.
 */
PTRTAG_BODY uint64_t sum_all(struct ptrtag_scheme s, struct values v)
{
	uint64_t total = 0;

	for (size_t i = 0; i < v.items; i++)
		total += ((const struct object *)object_at(s, v, i))->fields[0];
	return total;
}

PTRTAG_BODY uint64_t count_one(struct ptrtag_scheme s, struct values v)
{
	uint64_t found = 0;

	for (size_t i = 0; i < v.items; i++)
		found += has_tag_at(s, v, i, 1);
	return found;
}

PTRTAG_BODY uint64_t count_three(struct ptrtag_scheme s, struct values v,
				 uintptr_t a, uintptr_t b, uintptr_t c)
{
	uint64_t found = 0;

	for (size_t i = 0; i < v.items; i++) {
		uintptr_t tag = tag_at(s, v, i);

		found += (tag == a) | (tag == b) | (tag == c);
	}
	return found;
}

/* Packs a plain pointer and unpacks it at once, as inlined code often does. */
PTRTAG_BODY uint64_t repack(struct ptrtag_scheme s, struct values v)
{
	const struct object *const *pointers = v.array;
	uint64_t total = 0;

	for (size_t i = 0; i < v.items; i++) {
		const struct object *object = pointers[i];

		if (s.kind != FAT)
			object = ptrtag_ptr(s, ptrtag_pack_unchecked(s, object,
								     1));
		total += object->fields[0];
	}
	return total;
}

DEFINE_PASSES(sum_0, POINTERS, sum(s, v, 0, 0));
DEFINE_PASSES(sum_1, POINTERS, sum(s, v, 1, 0));
DEFINE_PASSES(sum_7, POINTERS, s.kind == PTRTAG_SELF_TAG ? 0 : sum(s, v, 7, 0));
DEFINE_PASSES(offset_0, POINTERS, sum(s, v, 0, 1));
DEFINE_PASSES(offset_1, POINTERS, sum(s, v, 1, 1));
DEFINE_PASSES(offset_7, POINTERS,
	      s.kind == PTRTAG_SELF_TAG ? 0 : sum(s, v, 7, 1));
DEFINE_PASSES(chunks, POINTERS, sum_chunks(s, v));
DEFINE_PASSES(any_tag, POINTERS, sum_all(s, v));
DEFINE_PASSES(one, POINTERS, count_one(s, v));
DEFINE_PASSES(range, POINTERS, count_three(s, v, 1, 2, 3));
DEFINE_PASSES(gaps, POINTERS, count_three(s, v, 1, 4, 6));
DEFINE_PASSES(repacked, POINTERS, repack(s, v));

struct work {
	const struct passes *passes;
	int tag; /* of every word, or RANDOM_TAGS */
	unsigned int nr_tags;
};

static struct values *tagged_objects(struct trial *trial,
				     const struct work *work)
{
	struct object *objects =
		trial_alloc(trial, trial->items, sizeof(*objects));
	struct values *fat = new_values(trial, sizeof(struct fat));
	uint64_t seed = 1;

	if (!objects || !fat)
		return NULL;
	for (size_t i = 0; i < trial->items; i++) {
		uint64_t random = next_random(&seed);

		objects[i] = (struct object){ { random >> 32, random >> 16 } };
		FAT_AT(*fat, i) = (struct fat){
			.tag = work->tag == RANDOM_TAGS ?
				       random % work->nr_tags :
				       (uintptr_t)work->tag,
			.pointer = &objects[i],
		};
	}
	return fat;
}

static void prepare(struct trial *trial, const void *argument)
{
	const struct work *work = argument;
	const struct values *fat = tagged_objects(trial, work);

	if (fat)
		add_forms(trial, work->passes, fat, work->nr_tags,
			  work->passes == &any_tag ? HIGH_BYTE_UNMASKED :
						     PTRTAG_LAST_KIND);
}

static void prepare_repack(struct trial *trial, const void *argument)
{
	const struct values *fat = tagged_objects(trial, argument);
	struct values *plain = new_values(trial, sizeof(void *));

	if (!fat || !plain)
		return;
	for (size_t i = 0; i < trial->items; i++)
		((const void **)plain->array)[i] = FAT_AT(*fat, i).pointer;
	for (int form = FAT; form <= PTRTAG_LAST_KIND; form++)
		if (form_can_run(trial, form, POINTERS, 2))
			trial_add(trial, form_name(form), repacked.of[form],
				  plain);
}

/* The same code on the same data: any verdict but "no difference" is noise. */
static void prepare_control(struct trial *trial, const void *argument)
{
	const struct values *fat = tagged_objects(trial, argument);

	trial_add(trial, form_name(FAT), sum_1.of[FAT], fat);
	trial_add(trial, "fat-pointer-again", sum_1.of[FAT], fat);
}

static const size_t sizes[] = { 10000, 1000000, 10000000, 0 };
static const size_t small[] = { 10000, 0 };

/* clang-format off */
#define WORK(...) &(const struct work){ __VA_ARGS__ }
#define CONSTANT_AND_RANDOM(name, about, passes, tag, nr_tags)                 \
	{ name "-constant", about "; every word has tag " #tag, sizes,         \
	  prepare, WORK(&(passes), tag, nr_tags) },                            \
	{ name "-random", about "; " #nr_tags " tags at random", sizes,        \
	  prepare, WORK(&(passes), RANDOM_TAGS, nr_tags) }

static const struct workload workloads[] = {
	CONSTANT_AND_RANDOM("count-tag1", "count tag 1", one, 1, 4),
	CONSTANT_AND_RANDOM("count-range", "count tags 1 to 3", range, 1, 4),
	CONSTANT_AND_RANDOM("count-gaps", "count tags 1, 4 and 6", gaps, 1, 8),
	CONSTANT_AND_RANDOM("sum-tag0", "sum a field for tag 0", sum_0, 0, 4),
	CONSTANT_AND_RANDOM("sum-tag1", "sum a field for tag 1", sum_1, 1, 4),
	CONSTANT_AND_RANDOM("sum-tag7", "sum a field for tag 7", sum_7, 7, 8),
	CONSTANT_AND_RANDOM("sum-tag0-offset", "sum a later field for tag 0", offset_0, 0, 4),
	CONSTANT_AND_RANDOM("sum-tag1-offset", "sum a later field for tag 1", offset_1, 1, 4),
	CONSTANT_AND_RANDOM("sum-tag7-offset", "sum a later field for tag 7", offset_7, 7, 8),
	CONSTANT_AND_RANDOM("chunks", "sum for tag 1, unrolled by 8", chunks, 1, 4),
	CONSTANT_AND_RANDOM("call7", "calls with 7 values", call7_passes, 1, 4),
	CONSTANT_AND_RANDOM("call8", "calls with 8 values", call8_passes, 1, 4),
	CONSTANT_AND_RANDOM("untag", "load through any tag", any_tag, 1, 4),
	{ "repack", "pack a pointer, then unpack it", sizes, prepare_repack, WORK(NULL, 1, 4) },
	{ "chase", "follow tagged links in random order", sizes, prepare_chase, NULL },
	{ "control", "the same variant twice", small, prepare_control, WORK(NULL, 1, 4) },
};
/* clang-format on */

const struct group tag_group = { "tag", workloads, ARRAY_SIZE(workloads) };
