// SPDX-License-Identifier: MIT
/* Each way to dispatch, but the profiled switch. */
#include <sys/param.h>

#include "bench/real-call.h"
#include "cases.h"

#ifndef WAYS_NAME
#define WAYS_NAME plain_ways
#endif

#ifdef UNAVAILABLE
const struct way WAYS_NAME[NR_SHAPES][NR_WAYS];
#else

/* clang-format off */
#define DEFINE_HANDLERS(k)                                                     \
	static REAL_CALL uintptr_t one_##k(ptrtag_word w)                      \
	{                                                                      \
		return TERM(dense_offset(w), k);                                      \
	}                                                                      \
	static void many_##k(const ptrtag_word *words, size_t n, void *sum)    \
	{                                                                      \
		uint64_t total = 0;                                            \
									       \
		for (size_t i = 0; i < n; i++)                                 \
			total += TERM(dense_offset(words[i]), k);                     \
		*(uint64_t *)sum += total;                                     \
	}
#define ONE(k) one_##k,
#define MANY(k) many_##k,
#define TAG_OF(k) SPARSE_TAG(k),

CASES_256(DEFINE_HANDLERS)

static uintptr_t (*const one[])(ptrtag_word) = { CASES_256(ONE) };
static ptrtag_batch_fn *const many[] = { CASES_256(MANY) };
static const uint16_t sparse_tags[] = { CASES_256(TAG_OF) };

static inline uintptr_t sparse_offset(ptrtag_word w)
{
	return (uintptr_t)ptrtag_ptr(SPARSE, w);
}

static uintptr_t unknown(ptrtag_word w)
{
	return w.bits;
}

DEFINE_LOOP(table, words, total += one[dense_tag(w)](w);)

#define HOT_FIRST(name, ...)                                                   \
	DEFINE_LOOP(name, words, total += PTRTAG_DISPATCH(one, unknown,        \
		dense_tag(w), (w), __VA_ARGS__);)
#define hot_first_uniform NULL
HOT_FIRST(hot_first_one_hot, 0)
HOT_FIRST(hot_first_two_hot, 0, 1)
HOT_FIRST(hot_first_zipf, 0, 1, 2, 3)

DEFINE_LOOP(sparse_hash, sparse,
	uintptr_t tag = ptrtag_tag(SPARSE, w);
	size_t k = input->case_by_hash[hash_tag(tag, input->multiplier)];

	if (sparse_tags[k] == tag)
		total += one[k](ptrtag_pack_unchecked(DENSE, ptrtag_ptr(SPARSE, w), 0));
)

/*
 * Hidden from the compiler, which would otherwise turn the comparisons back
 * into a switch.
 */
#define TAG_NOW __extension__({ __asm__("" : "+r"(tag)); tag; })
#define BELOW(k) TAG_NOW < (k)
#define LEAF(k) total += TERM(dense_offset(w), k);
#define LINEAR_CASE(k) if (TAG_NOW == (k)) { LEAF(k) continue; }
#define SEARCH(name, ...)                                                      \
	DEFINE_LOOP(name, words, uintptr_t tag = dense_tag(w); __VA_ARGS__)
#define DEFINE_TREE(n, mix) SEARCH(tree_##n##_##mix, TREE_##n##_##mix(BELOW, LEAF))

#define SPARSE_CASE(k) case SPARSE_TAG(k): total += TERM(sparse_offset(w), k); break;

#define LABEL(k) &&case_##k,
#define NEXT                                                                   \
	if (next == end)                                                       \
		return total;                                                  \
	w = *next++;                                                           \
	goto *labels[dense_tag(w)];
#define THREADED_CASE(k) case_##k: LEAF(k) NEXT

#define DEFINE_WAYS(n_cases)                                                   \
	DEFINE_SWITCH(switch_##n_cases, n_cases)                               \
	SEARCH(linear_##n_cases, CASES_##n_cases(LINEAR_CASE))                 \
	EACH_MIX(DEFINE_TREE, n_cases)                                         \
	DEFINE_LOOP(sparse_switch_##n_cases, sparse,                           \
		switch (ptrtag_tag(SPARSE, w)) { CASES_##n_cases(SPARSE_CASE) }) \
	static uint64_t threaded_##n_cases(const void *argument)               \
	{                                                                      \
		static const void *const labels[] = { CASES_##n_cases(LABEL) };\
		const struct dispatch_input *input = argument;                 \
		const ptrtag_word *next = input->words, *end = next + input->n;\
		uint64_t total = 0;                                            \
		ptrtag_word w;                                                 \
									       \
		NEXT                                                           \
		CASES_##n_cases(THREADED_CASE)                                 \
	}

DEFINE_WAYS(4)
DEFINE_WAYS(16)
DEFINE_WAYS(256)
/* clang-format on */

static uint64_t batches_of(size_t most, const void *argument)
{
	static const struct ptrtag_handlers handlers = { many, ARRAY_SIZE(many),
							 NULL };
	struct dispatch_input *input = (struct dispatch_input *)argument;
	uint64_t total = 0;

	for (size_t i = 0; i < input->n; i += most)
		ptrtag_dispatch(DENSE, input->words + i,
				MIN(most, input->n - i), &handlers,
				&input->batch, &total);
	return total;
}

static uint64_t batch(const void *input)
{
	return batches_of(DISPATCH_WORDS, input);
}

static uint64_t batch_4096(const void *input)
{
	return batches_of(4096, input);
}

static uint64_t batch_256(const void *input)
{
	return batches_of(256, input);
}

#define ROW(n, mix)                               \
	{ { "switch", switch_##n },               \
	  { "table", table },                     \
	  { "linear", linear_##n },               \
	  { "binary", tree_##n##_uniform },       \
	  { "huffman", tree_##n##_##mix },        \
	  { "threaded", threaded_##n },           \
	  { "hot-first", hot_first_##mix },       \
	  { "batch", batch },                     \
	  { "slices-4096", batch_4096 },          \
	  { "slices-256", batch_256 },            \
	  { "sparse-switch", sparse_switch_##n }, \
	  { "sparse-hash", sparse_hash } },

const struct way WAYS_NAME[NR_SHAPES][NR_WAYS] = { EACH_SHAPE(ROW) };
#endif
