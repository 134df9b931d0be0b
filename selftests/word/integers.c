// SPDX-License-Identifier: GPL-2.0
/* Integers in every layout, against arithmetic in a wider type. */
#include <kselftest_harness.h>

#include "common/random.h"
#include "support/layouts.h"

#ifdef __SIZEOF_INT128__
typedef __int128 wide;
#else
typedef int64_t wide;
#endif

#define UNTOUCHED 0x5a5a

static bool in_range(struct ptrtag_scheme s, wide i)
{
	wide limit = (wide)1 << (s.int_bits - 1);

	return i >= -limit && i < limit;
}

PTRTAG_BODY bool holds(struct ptrtag_scheme s, ptrtag_word w, wide i)
{
	return ptrtag_is_int(s, w) && has_one_type(s, w) &&
	       ptrtag_int(s, w) == i &&
	       ptrtag_same(w, ptrtag_pack_int_unchecked(s, (intptr_t)i));
}

/* The call must give the true result, or report overflow and write nothing. */
#define GIVES(call, truth)                                   \
	(w.bits = UNTOUCHED,                                 \
	 (call) ? in_range(s, truth) && holds(s, w, truth) : \
		  !in_range(s, truth) && w.bits == UNTOUCHED)

PTRTAG_BODY bool shifts_agree(struct ptrtag_scheme s, ptrtag_word a, wide x,
			      unsigned int count)
{
	/* Past the word's width, nothing more changes. */
	unsigned int by = count < PTRTAG_WORD_BITS ? count : PTRTAG_WORD_BITS;
	ptrtag_word w;

	return GIVES(ptrtag_int_shl(s, a, count, &w), x * ((wide)1 << by)) &&
	       holds(s, ptrtag_int_shr(s, a, count), x >> by);
}

PTRTAG_BODY bool operations_agree(struct ptrtag_scheme s, wide x, wide y)
{
	ptrtag_word a = ptrtag_pack_int_unchecked(s, (intptr_t)x);
	ptrtag_word b = ptrtag_pack_int_unchecked(s, (intptr_t)y);
	ptrtag_word null = ptrtag_pack_unchecked(s, NULL, ptrtag_tag_max(s)), w;

	return GIVES(ptrtag_int_add(s, a, b, &w), x + y) &&
	       GIVES(ptrtag_int_sub(s, a, b, &w), x - y) &&
	       GIVES(ptrtag_int_mul(s, a, b, &w), x * y) &&
	       GIVES(ptrtag_int_neg(s, a, &w), -x) &&
	       shifts_agree(s, a, x, (unsigned int)(y & 127) % 70) &&
	       holds(s, ptrtag_int_and(s, a, b), x & y) &&
	       holds(s, ptrtag_int_or(s, a, b), x | y) &&
	       holds(s, ptrtag_int_xor(s, a, b), x ^ y) &&
	       holds(s, ptrtag_int_not(s, a), ~x) &&
	       ptrtag_int_less(s, a, b) == (x < y) &&
	       ptrtag_int_compare(s, a, b) == (x > y) - (x < y) &&
	       ptrtag_are_ints(s, a, b) && !ptrtag_are_ints(s, a, null) &&
	       !ptrtag_are_ints(s, null, b);
}

/* Near the limits, near a power of two, or of any length. */
static wide some_int(struct ptrtag_scheme s, uint64_t *seed)
{
	uint64_t r = next_random(seed);
	unsigned int bits = r & 1 ? s.int_bits - 1U : (r >> 8) % s.int_bits;
	wide i = r & 2 ? ((wide)1 << bits) - (wide)(r >> 4 & 3) :
			 (wide)(next_random(seed) & ptrtag_low_mask_(bits));

	if (r & 4)
		i = -i;
	return in_range(s, i) ? i : 0;
}

PTRTAG_BODY bool scheme_agrees(struct ptrtag_scheme s, int samples,
			       uint64_t *seed)
{
	wide max = ((wide)1 << (s.int_bits - 1)) - 1;
	const wide edges[] = { max, max + 1, -max - 1,	-max - 2,
			       0,   -1,	     INT64_MAX, INT64_MIN };
	ptrtag_word w;

	for_each(edge, edges)
		if (!GIVES(ptrtag_pack_int(s, (int64_t)*edge, &w), *edge))
			return false;
	while (samples--) {
		wide x = some_int(s, seed), y = some_int(s, seed);

		if (!operations_agree(s, x, y)) {
			printf("# %s, %d bits: %lld and %lld\n", ptrtag_name(s),
			       s.int_bits, (long long)x, (long long)y);
			return false;
		}
	}
	return ptrtag_int_max(s) == max;
}

TEST(every_layout_agrees_with_wide_arithmetic)
{
	uint64_t seed = 11, widths = 0;

	for (unsigned int try = 0; try < NR_TRIES; try++) {
		struct ptrtag_scheme s = layout_with_ints(try);

		if (!s.kind)
			continue;
		ASSERT_TRUE(scheme_agrees(s, 60, &seed));
		widths |= BIT(s.int_bits);
	}
	/* Every width occurs, up to the classic one. */
	EXPECT_EQ(BITS(PTRTAG_WORD_BITS - 1, 1), widths);
}

static const struct ptrtag_needs needs = { .tag_bits = 2,
					   .align = 8,
					   .int_bits = 1 };

/* A constant scheme takes other paths through the same operations. */
PTRTAG_SPECIALISE(&needs, bool, copy_agrees,
		  (struct ptrtag_scheme s, uint64_t *seed), (s, seed))
{
	return scheme_agrees(s, 5000, seed);
}

TEST(each_specialised_copy_agrees_too)
{
	const struct ptrtag_needs other = { .tag_bits = 5,
					    .int_bits = 1,
					    .scanner_safe = true };
	uint64_t seed = 12;

	for_each_kind(kind) {
		struct ptrtag_scheme s = ptrtag_layout(kind, &needs);

		ASSERT_TRUE(!s.kind || copy_agrees(s, &seed));
	}
	EXPECT_TRUE(copy_agrees(ptrtag_layout(PTRTAG_LOW_BITS, &other), &seed));
}

PTRTAG_SPECIALISE(&needs, uint64_t, id_inside,
		  (struct ptrtag_scheme s, int depth), (s, depth))
{
	return depth ? id_inside(s, depth - 1) : s.id;
}

TEST(a_specialised_function_sees_the_scheme_that_it_was_given)
{
	for (unsigned int try = 0; try < NR_TRIES; try++) {
		struct ptrtag_scheme s = layout_with_ints(try);

		ASSERT_EQ(s.id, id_inside(s, 2));
	}
}

TEST(the_classic_form_is_what_it_says)
{
	const struct ptrtag_needs classic = {
		.align = 2, .int_bits = PTRTAG_WORD_BITS - 1
	};
	struct ptrtag_scheme s = ptrtag_layout(PTRTAG_LOW_BITS, &classic);

	EXPECT_EQ(21 << 1 | 1, ptrtag_pack_int_unchecked(s, 21).bits);
}

TEST(a_scheme_without_integers_takes_none)
{
	const struct ptrtag_needs pointers = { .tag_bits = 3, .align = 8 };
	struct ptrtag_scheme s = ptrtag_layout(PTRTAG_LOW_BITS, &pointers);
	ptrtag_word w = { 1 };

	EXPECT_FALSE(ptrtag_is_int(s, w));
	EXPECT_FALSE(ptrtag_are_ints(s, w, w));
	EXPECT_FALSE(ptrtag_pack_int(s, 0, &w));
	EXPECT_FALSE(ptrtag_pack_int(s, -1, &w));
	EXPECT_FALSE(ptrtag_pack_double(s, 1.0, &w));
}

TEST_HARNESS_MAIN
