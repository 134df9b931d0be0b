// SPDX-License-Identifier: MIT
/* The scan group: each vector path against a plain loop. */
#include <sys/param.h>

#include "bench/catalogue.h"
#include "common/random.h"
#include "bench/values.h"
#include "scans.h"

#define INT_RANGE 2000000
/* A 32-bit word with three tag bits reaches no more. */
#define MOST_OBJECTS (1U << 29)

struct work {
	int layout;
	enum scan scan;
};

static bool can_run(struct trial *trial, struct work work)
{
	if (!scan_scheme(work.layout, work.scan).kind) {
		trial_skip(trial, "loop", "needs a 64-bit word");
		return false;
	}
	/*
	 * Only the field sum loads through its pointers, so the other scans can
	 * take made-up ones.
	 */
	return work.scan != SUM_FIELD ||
	       form_can_run(trial, work.layout, POINTERS, 1);
}

static uintptr_t element(struct work work, const struct scan_input *input,
			 size_t object, uint64_t random)
{
	const struct ptrtag_scheme s = scan_scheme(work.layout, work.scan);
	uintptr_t pointer =
		(uintptr_t)input->space.base + (object << SCAN_GRANULE_SHIFT);
	uintptr_t kept = (work.layout == WORD32 ? object : pointer) & s.kept;

	switch (work.scan) {
	case COMPRESS:
		return pointer;
	case DECOMPRESS:
	case PACK:
		return kept;
	case SUM_INTS:
		return ptrtag_pack_int_unchecked(
			       s,
			       (intptr_t)(random % INT_RANGE) - INT_RANGE / 2)
			.bits;
	default:
		return ptrtag_pack_unchecked(s, (void *)kept,
					     random & ptrtag_tag_max(s))
			.bits;
	}
}

struct scan_input *make_scan_input(struct trial *trial, int layout,
				   enum scan scan)
{
	const struct work work = { layout, scan };
	size_t n = trial->items, nr_objects = MIN(n + 1, MOST_OBJECTS);
	size_t size = layout == WORD32 && scan != COMPRESS ? 4 : sizeof(void *);
	struct scan_input *input = trial_alloc(trial, 1, sizeof(*input));
	uint64_t *objects = trial_alloc(trial, nr_objects, sizeof(*objects));
	void *out = trial_alloc(trial, n + 1, sizeof(void *));
	void *in = trial_alloc(trial, n, size);
	uint64_t seed = 5;

	if (trial->out_of_memory || !can_run(trial, work))
		return NULL;
	*input = (struct scan_input){
		in, out, n,
		.space = { .base = (char *)objects,
			   .size = nr_objects * sizeof(*objects),
			   .shift = SCAN_GRANULE_SHIFT }
	};
	for (size_t i = 0; i < n; i++) {
		size_t object = 1 + i % (nr_objects - 1);

		if (scan == SUM_FIELD)
			objects[object] = next_random(&seed);
		ptrtag_put_(in, size, i,
			    element(work, input, object, next_random(&seed)));
	}
	ptrtag_tagset_add(&input->set, WANTED_TAG);
	for (size_t tag = 0; scan == COUNT_SET && tag < PTRTAG_SET_TAGS; tag++)
		if (next_random(&seed) & 1)
			ptrtag_tagset_add(&input->set, tag);
	return input;
}

static void force_path(const void *input)
{
	ptrtag_scan_force(((const struct scan_input *)input)->path);
}

void add_scan_path(struct trial *trial, const char *path, pass_fn *pass,
		   const struct scan_input *input)
{
	struct scan_input *copy = trial_alloc(trial, 1, sizeof(*copy));

	if (ptrtag_scan_force(path)) {
		trial_skip(trial, path, "this CPU or ABI does not have it");
	} else if (copy) {
		*copy = *input;
		copy->path = path;
		trial_add_variant(trial, &(struct variant){ .name = path,
							    .pass = pass,
							    .enter = force_path,
							    .input = copy });
	}
}

static void prepare(struct trial *trial, const void *argument)
{
	static const char *const paths[] = {
		"portable",
#if defined(__x86_64__) || defined(__i386__)
		"avx2",
		"avx512",
#elif defined(__aarch64__)
		"neon",
#endif
	};
	const struct work *work = argument;
	pass_fn *const *passes = scan_loops.of[work->layout][work->scan];
	const struct scan_input *input =
		make_scan_input(trial, work->layout, work->scan);

	if (!input)
		return;
	trial_add(trial, "loop", passes[BRANCHLESS], input);
	if (passes[BRANCHING])
		trial_add(trial, "branching-loop", passes[BRANCHING], input);
	for_each(path, paths)
		add_scan_path(trial, *path, passes[LIBRARY], input);
}

static const size_t sizes[] = { 16, 200, 10000, 1000000, 32000000, 0 };

/* clang-format off */
#define WORKLOAD(name, about, layout, scan) \
	{ name, about, sizes, prepare, &(const struct work){ layout, scan } }
#define EACH_LAYOUT(name, about, scan)                                         \
	WORKLOAD(name "-low-bits", about, PTRTAG_LOW_BITS, scan),              \
	WORKLOAD(name "-low-byte", about, PTRTAG_LOW_BYTE, scan),              \
	WORKLOAD(name "-high-byte", about, PTRTAG_HIGH_BYTE, scan),            \
	WORKLOAD(name "-high-bits", about, PTRTAG_HIGH_BITS, scan),            \
	WORKLOAD(name "-mid-bits", about, PTRTAG_MID_BITS, scan),              \
	WORKLOAD(name "-nan-box", about, PTRTAG_NAN_BOX, scan),                \
	WORKLOAD(name "-self-tag", about, PTRTAG_SELF_TAG, scan),              \
	WORKLOAD(name "-word32", about, WORD32, scan)
/* clang-format on */

static const struct workload workloads[] = {
	EACH_LAYOUT("count", "count a random set of 256 tags", COUNT_SET),
	EACH_LAYOUT("filter", "keep and untag one tag of eight", FILTER),
	EACH_LAYOUT("histogram", "count each of eight tags", HISTOGRAM),
	EACH_LAYOUT("sum-field", "sum a field for one tag of eight", SUM_FIELD),
	EACH_LAYOUT("sum-ints", "sum integers, checked", SUM_INTS),
	EACH_LAYOUT("pack", "pack pointers, checked", PACK),
	WORKLOAD("compress", "pointers to references", WORD32, COMPRESS),
	WORKLOAD("decompress", "references to pointers", WORD32, DECOMPRESS),
};

const struct group scan_group = { "scan", workloads, ARRAY_SIZE(workloads) };
