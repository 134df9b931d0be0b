// SPDX-License-Identifier: GPL-2.0
/* The same loops through ptrtag, hand-written macros, and function pointers. */
#include "../value-loops.h"
#include "by-hand.h"

struct operations {
	uint64_t (*tag)(uint64_t w);
	void *(*ptr)(uint64_t w);
	bool (*has_tag)(uint64_t w, uint64_t tag);
	void *(*ptr_as)(uint64_t w, uint64_t tag);
	bool (*are_ints)(uint64_t a, uint64_t b);
	uint64_t (*from_int)(int64_t i);
	int64_t (*to_int)(uint64_t w);
	bool (*add)(uint64_t a, uint64_t b, ptrtag_word *sum);
};

/* clang-format off */
#define NAMED(loop)		loop##_ours
#define WAY			struct ptrtag_scheme
#define TAG(w)			ptrtag_tag(way, w)
#define PTR(w)			ptrtag_ptr(way, w)
#define HAS_TAG(ints, w, t)	ptrtag_has_tag(way, w, t)
#define PTR_AS(ints, w, t)	ptrtag_ptr_as(way, w, t)
#define ARE_INTS(a, b)		ptrtag_are_ints(way, a, b)
#define FROM_INT(i)		ptrtag_pack_int_unchecked(way, i)
#define TO_INT(w)		ptrtag_int(way, w)
#define INT_ADD(a, b, sum)	ptrtag_int_add(way, a, b, sum)
#define INT_LESS(a, b)		ptrtag_int_less(way, a, b)
#include "loop-bodies.h"

#define NAMED(loop)		loop##_by_hand
#define WAY			int
#define TAG(w)			hand_tag(way, (w).bits)
#define PTR(w)			hand_ptr(way, (w).bits)
#define HAS_TAG(ints, w, t)	hand_has_tag(way, ints, (w).bits, t)
#define PTR_AS(ints, w, t)	hand_ptr_as(way, ints, (w).bits, t)
#define ARE_INTS(a, b)		hand_are_ints(way, (a).bits, (b).bits)
#define FROM_INT(i)		((ptrtag_word){ hand_from_int(way, i) })
#define TO_INT(w)		hand_to_int(way, (w).bits)
#define INT_ADD(a, b, sum)	hand_add(way, (a).bits, (b).bits, sum)
#define INT_LESS(a, b)		((int64_t)(a).bits < (int64_t)(b).bits)
#include "loop-bodies.h"

#define NAMED(loop)		loop##_table
#define WAY			const struct operations
#define TAG(w)			way.tag((w).bits)
#define PTR(w)			way.ptr((w).bits)
#define HAS_TAG(ints, w, t)	way.has_tag((w).bits, t)
#define PTR_AS(ints, w, t)	way.ptr_as((w).bits, t)
#define ARE_INTS(a, b)		way.are_ints((a).bits, (b).bits)
#define FROM_INT(i)		((ptrtag_word){ way.from_int(i) })
#define TO_INT(w)		way.to_int((w).bits)
#define INT_ADD(a, b, sum)	way.add((a).bits, (b).bits, sum)
#define INT_LESS(a, b)		((int64_t)(a).bits < (int64_t)(b).bits)
#include "loop-bodies.h"

#define PASS(name, call)						\
	static uint64_t name(const void *input)				\
	{								\
		const struct loop_input *in = input;			\
									\
		return call;						\
	}

#define PASSES(loop, needs)						\
	PTRTAG_SPECIALISE(&(needs), uint64_t, loop,			\
		(struct ptrtag_scheme s, const struct loop_input *in), (s, in)) \
	{								\
		return loop##_ours(s, in);				\
	}								\
	PASS(loop##_specialised, loop(in->scheme, in))			\
	PASS(loop##_generic, loop##_ours(in->scheme, in))		\
	PASS(loop##_through_table, loop##_table(*in->operations, in))

PASSES(count, pointer_needs)
PASSES(sum, pointer_needs)
PASSES(chase, pointer_needs)
PASSES(interpret, value_needs)

#define TABLE(k, ints)							\
	static bool has_tag_##k##ints(uint64_t w, uint64_t t) { return hand_has_tag(k, ints, w, t); } \
	static void *ptr_as_##k##ints(uint64_t w, uint64_t t) { return hand_ptr_as(k, ints, w, t); } \
	static const struct operations operations_##k##ints = {		\
		tag_##k, ptr_##k, has_tag_##k##ints, ptr_as_##k##ints,	\
		are_ints_##k, from_int_##k, to_int_##k, add_##k,	\
	};

#define PEERS(k)							\
	PASS(count_##k, count_by_hand(k, in))				\
	PASS(sum_##k, sum_by_hand(k, in))				\
	PASS(chase_##k, chase_by_hand(k, in))				\
	PASS(interpret_##k, interpret_by_hand(k, in))			\
	static uint64_t tag_##k(uint64_t w) { return hand_tag(k, w); }	\
	static void *ptr_##k(uint64_t w) { return hand_ptr(k, w); }	\
	static bool are_ints_##k(uint64_t a, uint64_t b) { return hand_are_ints(k, a, b); } \
	static uint64_t from_int_##k(int64_t i) { return hand_from_int(k, i); } \
	static int64_t to_int_##k(uint64_t w) { return hand_to_int(k, w); } \
	static bool add_##k(uint64_t a, uint64_t b, ptrtag_word *sum) { return hand_add(k, a, b, sum); } \
	TABLE(k, 0) TABLE(k, 1)

#define EACH_SCHEME(each)						\
	each(PTRTAG_LOW_BITS) each(PTRTAG_LOW_BYTE)			\
	each(PTRTAG_HIGH_BYTE) each(PTRTAG_HIGH_BITS)			\
	each(PTRTAG_MID_BITS) each(PTRTAG_NAN_BOX) each(PTRTAG_SELF_TAG)
#define LOOPS(way) { count_##way, sum_##way, chase_##way, interpret_##way }
#define LIST_BY_HAND(k) [k] = LOOPS(k),
#define LIST_TABLES(k) [k] = { &operations_##k##0, &operations_##k##1 },

EACH_SCHEME(PEERS)

const struct value_loops LOOPS_NAME = {
	LOOPS(specialised), LOOPS(generic), LOOPS(through_table),
	{ EACH_SCHEME(LIST_BY_HAND) }, { EACH_SCHEME(LIST_TABLES) },
};
