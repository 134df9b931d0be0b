// SPDX-License-Identifier: GPL-2.0
/* Any 64 bits offered as a double stay a double. fast-math.c runs this again. */
#include <kselftest_harness.h>

#include "support/layouts.h"
#include "common/random.h"

#if __SIZEOF_POINTER__ == 8

#define SIGN BIT(63)
#define INFINITE UINT64_C(0x7ff0000000000000)

static const uint64_t awkward[] = {
	0,
	1,
	0x000fffffffffffff, /* zero and subnormals */
	INFINITE,
	INFINITE - 1,
	INFINITE + 1,
	0x7ff8000000000000,
	INT64_MAX,
	/* NaNs that have forged pointers, and ones that look like our words. */
	0x7ffe000012345678,
	0x7ff9000000000001,
	0x7ffc000000001000,
	0x7ffb000000000007,
	0x7ff8000000000001,
};

/* By the exponents that the manual promises. */
static bool self_tag_holds(uint64_t bits)
{
	int exponent = (int)(bits >> 52 & 0x7ff) - 1023;

	return exponent < -959 || (exponent >= -63 && exponent < 65) ||
	       exponent >= 961;
}

static bool box_holds(uint64_t bits)
{
	int exponent = (int)(bits >> 52 & 0x7ff) - 1023;

	return !(bits & SIGN) || exponent < -767 || exponent >= -511;
}

PTRTAG_BODY bool stays_a_double(struct ptrtag_scheme s, double d, uint64_t bits)
{
	bool fits = s.kind == PTRTAG_NAN_BOX ||
		    (s.kind == PTRTAG_SELF_TAG ? self_tag_holds(bits) :
						 box_holds(bits));
	bool payload_goes = s.kind == PTRTAG_NAN_BOX &&
			    bits >= 0xfff8000000000000;
	ptrtag_word w = { 0x5a5a };
	uint64_t back;

	if (ptrtag_pack_double(s, d, &w) != fits)
		return false;
	if (!fits)
		return w.bits == 0x5a5a;
	d = ptrtag_double(s, w);
	memcpy(&back, &d, sizeof(back));
	return ptrtag_is_double(s, w) && has_one_type(s, w) &&
	       back == (payload_goes ? 0xfff8000000000000 : bits);
}

static const struct ptrtag_needs needs = { .tag_bits = 2,
					   .align = 8,
					   .doubles = PTRTAG_DOUBLES_MOST };

/* As an argument, where a compiler may be sure that it is no NaN. */
PTRTAG_SPECIALISE(&needs, bool, offer,
		  (struct ptrtag_scheme s, double d, uint64_t bits),
		  (s, d, bits))
{
	return stays_a_double(s, d, bits);
}

static bool both_signs_stay(struct ptrtag_scheme s, uint64_t bits)
{
	for (int i = 0; i < 2; i++, bits ^= SIGN) {
		double d;

		memcpy(&d, &bits, sizeof(d));
		if (!offer(s, d, bits)) {
			printf("# layout %#llx: %#llx\n",
			       (unsigned long long)s.id,
			       (unsigned long long)bits);
			return false;
		}
	}
	return true;
}

TEST(every_layout_keeps_awkward_and_random_doubles)
{
	unsigned int layouts = 0;
	uint64_t seed = 13;

	for (unsigned int try = 0; try < NR_TRIES; try++) {
		struct ptrtag_scheme s = layout_with_ints(try);

		if (s.kind != PTRTAG_NAN_BOX && s.kind != PTRTAG_SELF_TAG)
			continue;
		for_each(bits, awkward) {
			ASSERT_TRUE(both_signs_stay(s, *bits));
		}
		for (int i = 0; i < 50; i++) {
			ASSERT_TRUE(both_signs_stay(s, next_random(&seed)));
			ASSERT_TRUE(both_signs_stay(s, next_random(&seed) |
							       INFINITE));
		}
		layouts++;
	}
	EXPECT_EQ(7 * (50 + 3 + 3), layouts);
}

TEST(every_exponent_is_kept_or_refused_as_promised)
{
	for (uint64_t exponent = 0; exponent < 2048; exponent++) {
		for (enum ptrtag_kind kind = PTRTAG_NAN_BOX;
		     kind <= PTRTAG_LOW_BOX; kind++) {
			struct ptrtag_scheme s = ptrtag_layout(kind, &needs);

			ASSERT_TRUE(both_signs_stay(s, exponent << 52));
			ASSERT_TRUE(both_signs_stay(s, exponent << 52 |
							       BITS(51, 0)));
		}
	}
}

TEST(the_zero_word_is_as_documented)
{
	const ptrtag_word zero = { 0 };

	EXPECT_EQ(0, ptrtag_double_bits(ptrtag_layout(PTRTAG_NAN_BOX, &needs),
					zero));
	EXPECT_TRUE(ptrtag_has_tag(ptrtag_layout(PTRTAG_SELF_TAG, &needs), zero,
				   0));
}

#else

TEST(a_32_bit_word_holds_no_double)
{
	for (unsigned int try = 0; try < NR_TRIES; try++) {
		ptrtag_word w;

		ASSERT_FALSE(
			ptrtag_pack_double(layout_with_ints(try), 0.0, &w));
	}
}

#endif

TEST_HARNESS_MAIN
