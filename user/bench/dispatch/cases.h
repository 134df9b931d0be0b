/* SPDX-License-Identifier: MIT */
/* What every way to dispatch shares: the input, and the work of each case. */
#ifndef PTRTAG_BENCH_DISPATCH_CASES_H
#define PTRTAG_BENCH_DISPATCH_CASES_H

#include <dispatch-shapes.h>

#include "bench/trial.h"

/* Too many for a branch predictor to learn. */
#define DISPATCH_WORDS 250000
#define HASH_BITS 13

/* clang-format off */
#define EACH_MIX(each, n) \
	each(n, uniform) each(n, one_hot) each(n, two_hot) each(n, zipf)
#define EACH_SHAPE(each) EACH_MIX(each, 4) EACH_MIX(each, 16) EACH_MIX(each, 256)
#define SHAPE_ID(n, mix) SHAPE_##n##_##mix,
/* clang-format on */

/* How many cases there are, and how the tags are spread over them. */
enum shape {
	EACH_SHAPE(SHAPE_ID) NR_SHAPES
};

struct dispatch_input {
	ptrtag_word *words;
	ptrtag_word *sparse; /* the same, with SPARSE_TAG() of each tag */
	size_t n;
	uint32_t multiplier; /* of a hash without collisions */
	uint8_t case_by_hash[1U << HASH_BITS];
	struct ptrtag_batch batch;
};

/* The words hold 16-bit offsets, so these layouts are safe on every host. */
#define OFFSET_LAYOUT(kind, bits)                                             \
	ptrtag_layout(kind, &(const struct ptrtag_needs){ .tag_bits = (bits), \
							  .pool_bits = 16 })
#define DENSE OFFSET_LAYOUT(PTRTAG_LOW_BYTE, 8)
#define SPARSE OFFSET_LAYOUT(PTRTAG_HIGH_BITS, 16)

/* A permutation of 16 bits, so no two cases get the same tag. */
#define SPARSE_TAG(k) ((k) * (2U * (k) + 1) * 40503 & 0xffff)

static inline size_t hash_tag(uintptr_t tag, uint32_t multiplier)
{
	return (uint32_t)tag * multiplier >> (32 - HASH_BITS);
}

/*
 * Not forced inline, or the compiler would simplify these again in each of
 * thousands of cases.
 */
static inline uintptr_t dense_tag(ptrtag_word w)
{
	return ptrtag_tag(DENSE, w);
}

static inline uintptr_t dense_offset(ptrtag_word w)
{
	return (uintptr_t)ptrtag_ptr(DENSE, w);
}

/* The asm makes each case code of its own, which cannot become a look-up of data. */
#define TERM(offset, k)                                             \
	__extension__({                                             \
		uintptr_t term = (offset);                          \
                                                                    \
		__asm__ volatile("/* case " #k " */" : "+r"(term)); \
		term ^ (k);                                         \
	})

/* Defines a pass, which runs @step on each word w to add to total. */
#define DEFINE_LOOP(name, array, ...)                          \
	static uint64_t name(const void *argument)             \
	{                                                      \
		const struct dispatch_input *input = argument; \
		const ptrtag_word *words = input->array;       \
		uint64_t total = 0;                            \
                                                               \
		for (size_t i = 0, n = input->n; i < n; i++) { \
			const ptrtag_word w = words[i];        \
                                                               \
			__VA_ARGS__                            \
		}                                              \
		return total;                                  \
	}

#define SWITCH_CASE(k)                             \
	case k:                                    \
		total += TERM(dense_offset(w), k); \
		break;
#define DEFINE_SWITCH(name, n)   \
	DEFINE_LOOP(name, words, \
		    switch (dense_tag(w)){ CASES_##n(SWITCH_CASE) })

struct way {
	const char *name;
	pass_fn *pass; /* NULL where it has no meaning */
};

#define NR_WAYS 12

/* ways.c and profiled.c are compiled twice. A build that cannot has NULLs. */
extern const struct way plain_ways[NR_SHAPES][NR_WAYS],
	retpoline_ways[NR_SHAPES][NR_WAYS];
extern pass_fn *const plain_profiled[NR_SHAPES],
	*const retpoline_profiled[NR_SHAPES];

/* Sets the n words and sparse words, and the hash. */
void fill_dispatch_input(struct dispatch_input *input, enum shape shape,
			 uint64_t seed);

#endif
