// SPDX-License-Identifier: GPL-2.0
/*
 * scan-short and scan-long. SCAN_PATH=avx2 holds that path against Highway's, and
 * SCAN_SHARE=N makes N words in a hundred match, where otherwise each tag is as likely.
 */
#include <stdlib.h>
#include <string.h>

#include "common/random.h"
#include "highway.h"
#include "targets.h"

#define ROUNDS 9
/* Short arrays are slices of so many words, which fit the first cache. */
#define FEWEST_WORDS 2000

extern const struct highway_loops highway_native, highway_avx2;

struct sliced {
	struct ptrtag_scheme s;
	struct ptrtag_tagset set;
	const ptrtag_word *words;
	void **out;
	size_t n, total;
	highway_fn *const *ways;
};

#define OVER_SLICES(name, call)                                       \
	static uint64_t name(const void *input)                       \
	{                                                             \
		const struct sliced *in = input;                      \
		const ptrtag_word *words = in->words,                 \
				  *end = words + in->total;           \
		uint64_t found = 0;                                   \
                                                                      \
		for (const size_t n = in->n; words < end; words += n) \
			found += call;                                \
		return found + (uintptr_t)in->out[0];                 \
	}

/* clang-format off */
OVER_SLICES(our_count, ptrtag_count(in->s, words, n, &in->set))
OVER_SLICES(our_filter, ptrtag_filter(in->s, words, n, &in->set, in->out))
OVER_SLICES(way_0, in->ways[0](words, n, in->out))
OVER_SLICES(way_1, in->ways[1](words, n, in->out))
OVER_SLICES(way_2, in->ways[2](words, n, in->out))
OVER_SLICES(way_3, in->ways[3](words, n, in->out))
/* clang-format on */

static void fill_words(struct ptrtag_scheme s, ptrtag_word *words, size_t n)
{
	const char *share = getenv("SCAN_SHARE");
	uint64_t seed = 17;

	for (size_t i = 0; i < n; i++) {
		uintptr_t tag = next_random(&seed) & ptrtag_tag_max(s);

		if (share)
			tag = next_random(&seed) % 100 <
			      strtoul(share, NULL, 10);
		words[i] = ptrtag_pack_unchecked(
			s, (void *)(next_random(&seed) & BITS(40, 3)), tag);
	}
}

#define ADD_IF_FEW(tag)                                                     \
	if (scan == COUNT_FEW ? (tag) <= ptrtag_tag_max(in.s) : (tag) == 1) \
		ptrtag_tagset_add(&in.set, tag);

static void measure_against_highway(struct figure *figure,
				    const struct highway_loops *loops,
				    enum ptrtag_kind kind, enum set_scan scan,
				    size_t n)
{
	static const char *const names[] = { "count-one", "count-few",
					     "filter" };
	pass_fn *ways[HIGHWAY_WAYS] = { way_0, way_1, way_2, way_3 };
	struct sliced in = { .s = scanned_scheme(kind),
			     .n = n,
			     .total = n < FEWEST_WORDS ? FEWEST_WORDS / n * n :
							 n,
			     .ways = loops->of[kind][scan] };
	struct trial trial = { .items = in.total, .rounds = ROUNDS };
	/* As from malloc(), which does not align to a cache line. */
	ptrtag_word *words = trial_alloc(&trial, in.total + 2, sizeof(*words));

	in.out = trial_alloc(&trial, n, sizeof(void *));
	if (!words || !in.out)
		give_up("out of memory");
	in.words = words + 2;
	fill_words(in.s, words + 2, in.total);
	FEW_TAGS(ADD_IF_FEW)
	for (size_t i = 0; i < HIGHWAY_WAYS; i++)
		ways[i] = in.ways[i] ? ways[i] : NULL;

	snprintf(trial.name, sizeof(trial.name), "%s-%zu", names[scan], n);
	trial_add(&trial, "peer", fastest(ways, HIGHWAY_WAYS, &in), &in);
	trial_add(&trial, ptrtag_kind_name(kind),
		  scan == FILTER_ONE ? our_filter : our_count, &in);
	measure_trial(figure, &trial);
}

static double measure_lengths(const size_t *lengths)
{
	const char *path = getenv("SCAN_PATH");
	const struct highway_loops *loops =
		path && !strcmp(path, "avx2") ? &highway_avx2 : &highway_native;
	struct figure figure = { 0 };

	if (ptrtag_scan_force(path))
		give_up("this CPU has no %s", path);
	for (; *lengths; lengths++)
		for (enum set_scan scan = 0; scan < NR_SET_SCANS; scan++)
			for_each_kind(kind)
				if (loops->of[kind][scan][0])
					measure_against_highway(&figure, loops,
								kind, scan,
								*lengths);
	ptrtag_scan_force(NULL);
	return figure.worst;
}

double measure_scan_short(void)
{
	return measure_lengths((const size_t[]){ 16, 60, 250, 0 });
}

double measure_scan_long(void)
{
	return measure_lengths((const size_t[]){ 1000, 10000, 1000000, 0 });
}
