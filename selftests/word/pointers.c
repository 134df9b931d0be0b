// SPDX-License-Identifier: GPL-2.0
/* Every scheme, tag width and alignment against a model that moves single bits. */
#include <kselftest_harness.h>

#include "common/random.h"
#include "lib/util.h"

#define WORD PTRTAG_WORD_BITS
#define NOWHERE (-1)

struct model {
	enum ptrtag_kind kind;
	int n, g, ints, scanner;
};

static int within(int bit, int low, int high)
{
	return bit >= low && bit <= high ? bit : NOWHERE;
}

static int tag_place(struct model m)
{
	switch (m.kind) {
	case PTRTAG_LOW_BITS:
		return m.ints && !m.scanner;
	case PTRTAG_LOW_BYTE:
		return m.ints;
	case PTRTAG_HIGH_BYTE:
		return WORD - 8;
	case PTRTAG_HIGH_BITS:
		return WORD - m.n;
	case PTRTAG_MID_BITS:
		return 56 - m.n;
	case PTRTAG_HW_TAG:
		return 57;
	case PTRTAG_NAN_BOX:
		return 50 - m.n;
	case PTRTAG_HIGH_BOX:
		return 56;
	case PTRTAG_MID_BOX:
		return 52;
	case PTRTAG_LOW_BOX:
		return 8;
	default:
		return !m.scanner;
	}
}

/* Where the manual says that a pointer's @bit lies in the word. */
static int pointer_place(struct model m, int bit)
{
	int tag = tag_place(m), drop = m.n < 2 ? 0 : m.n - 2;

	switch (m.kind) {
	case PTRTAG_LOW_BITS:
		return within(bit, m.n + m.ints, WORD - 1);
	case PTRTAG_LOW_BYTE:
		return within(bit + 8, 8, WORD - 1);
	case PTRTAG_HIGH_BYTE:
		return within(bit, m.ints, tag - 1);
	case PTRTAG_HIGH_BITS:
		return within(bit - m.g + m.ints, m.ints, tag - 1);
	case PTRTAG_NAN_BOX:
		return within(bit - (drop < m.g ? drop : m.g), 0, tag - 1);
	case PTRTAG_SELF_TAG:
		return within(bit, 3, 63);
	case PTRTAG_HIGH_BOX:
		return within(bit, 0, 55);
	case PTRTAG_MID_BOX:
		return bit < 52 ? bit : within(bit, 56, 59);
	case PTRTAG_LOW_BOX:
		return bit >= 56 ? bit - 56 : within(bit + 8, 8 + m.n, 59);
	default:
		return bit >= tag && bit < tag + m.n ? NOWHERE :
						       within(bit, m.ints, 63);
	}
}

static bool model_pack(struct model m, uint64_t p, uint64_t tag, uint64_t *word)
{
	*word = m.kind == PTRTAG_NAN_BOX  ? 0xfffc000000000000 :
		m.kind >= PTRTAG_HIGH_BOX ? 0x9000000000000000 :
					    0;
	for (int bit = 0; bit < (int)WORD; bit++) {
		if (p >> bit & 1 && pointer_place(m, bit) == NOWHERE)
			return false;
		if (tag >> bit & 1 && bit >= m.n)
			return false;
		if (p >> bit & 1)
			*word |= BIT(pointer_place(m, bit));
		if (tag >> bit & 1)
			*word |= BIT(tag_place(m) + bit);
	}
	return true;
}

static bool tag_tests_agree(struct ptrtag_scheme s, ptrtag_word w, uintptr_t p,
			    uintptr_t tag)
{
	return !ptrtag_is_int(s, w) && !ptrtag_is_double(s, w) &&
	       ptrtag_has_tag(s, w, tag) &&
	       (!s.tag_bits || !ptrtag_has_tag(s, w, tag ^ 1)) &&
	       ptrtag_ptr_as(s, w, tag) == (void *)p &&
	       ptrtag_deref(s, w) == (void *)(s.hardware_untag ? w.bits : p);
}

static bool agrees(struct model m, struct ptrtag_scheme s, uintptr_t p,
		   uintptr_t tag)
{
	ptrtag_word w = { 0x5a5a };
	uint64_t word;
	bool fits = model_pack(m, p, tag, &word);

	if (ptrtag_pack(s, (void *)p, tag, &w) == fits &&
	    (fits ? w.bits == word && ptrtag_is_ptr(s, w) &&
			     ptrtag_tag(s, w) == tag &&
			     tag_tests_agree(s, w, p, tag) &&
			     ptrtag_ptr(s, w) == (void *)p &&
			     ptrtag_pack_unchecked(s, (void *)p, tag).bits ==
				     word :
		    w.bits == 0x5a5a))
		return true;
	printf("# %s n=%d g=%d ints=%d: pointer %p, tag %p\n", ptrtag_name(s),
	       m.n, m.g, m.ints, (void *)p, (void *)tag);
	return false;
}

static bool layout_agrees(struct model m, struct ptrtag_scheme s,
			  uint64_t *seed)
{
	uintptr_t tags = (uintptr_t)ptrtag_low_mask_(m.n);
	bool ok = agrees(m, s, 0, tags) && agrees(m, s, 0, tags + 1) &&
		  agrees(m, s, UINTPTR_MAX, 0) && agrees(m, s, s.kept, tags);

	for (unsigned int bit = 0; ok && bit < WORD; bit++)
		ok = agrees(m, s, (uintptr_t)1 << bit,
			    next_random(seed) & tags);
	for (int i = 0; ok && i < 4; i++)
		ok = agrees(m, s, next_random(seed) & s.kept,
			    next_random(seed) & tags);
	return ok;
}

FIXTURE(scheme){};
FIXTURE_SETUP(scheme)
{
}
FIXTURE_TEARDOWN(scheme)
{
}

FIXTURE_VARIANT(scheme)
{
	enum ptrtag_kind kind;
};

#define KIND(name, value)                 \
	FIXTURE_VARIANT_ADD(scheme, name) \
	{                                 \
		value                     \
	}
KIND(low_bits, PTRTAG_LOW_BITS);
KIND(low_byte, PTRTAG_LOW_BYTE);
KIND(high_byte, PTRTAG_HIGH_BYTE);
KIND(high_bits, PTRTAG_HIGH_BITS);
#if __SIZEOF_POINTER__ == 8
KIND(mid_bits, PTRTAG_MID_BITS);
KIND(hw_tag, PTRTAG_HW_TAG);
KIND(nan_box, PTRTAG_NAN_BOX);
KIND(self_tag, PTRTAG_SELF_TAG);
KIND(high_box, PTRTAG_HIGH_BOX);
KIND(mid_box, PTRTAG_MID_BOX);
KIND(low_box, PTRTAG_LOW_BOX);
#endif

TEST_F(scheme, packs_as_the_model_does)
{
	unsigned int layouts = 0;
	uint64_t seed = 2;

	for (int i = 0; i < 65 * 9 * 3; i++) {
		/* Alignments of 1 to 128 bytes, and the largest. */
		int g = i / 65 % 9 == 8 ? 30 : i / 65 % 9, mode = i / 65 / 9;
		struct model m = { variant->kind, i % 65, g, mode > 0,
				   mode > 1 };
		struct ptrtag_needs needs = {
			.tag_bits = m.n,
			.align = (size_t)1 << g,
			.int_bits = m.ints,
			.doubles = m.kind >= PTRTAG_HIGH_BOX,
			.hardware_untag = m.kind == PTRTAG_HW_TAG,
			.scanner_safe = m.scanner,
		};
		struct ptrtag_scheme s = ptrtag_layout(m.kind, &needs);

		if (!s.kind)
			continue;
		ASSERT_TRUE(layout_agrees(m, s, &seed));
		layouts++;
	}
	EXPECT_GE(layouts,
		  variant->kind >= PTRTAG_HIGH_BOX ? 5 * 9 : 3 * 9 * 3);
}

/* A constant scheme is moved by shifts, and a run-time one by a rotation. */
#define EXPECT_SAME_WHEN_CONSTANT(kind)                                     \
	do {                                                                \
		static const struct ptrtag_needs needs = { .tag_bits = 2,   \
							   .align = 8 };    \
		const struct ptrtag_scheme s = ptrtag_layout(kind, &needs); \
		const struct model m = { kind, 2, 3, 0, 0 };                \
		uintptr_t p = (uintptr_t)(next_random(&seed) & s.kept);     \
		ptrtag_word w = ptrtag_pack_unchecked(s, (void *)p, 3);     \
		uint64_t word;                                              \
                                                                            \
		ASSERT_TRUE(model_pack(m, p, 3, &word));                    \
		ASSERT_EQ(word, w.bits);                                    \
		ASSERT_EQ(p, (uintptr_t)ptrtag_ptr(s, w));                  \
	} while (0)

TEST(constant_schemes_pack_as_the_model_does)
{
	for (uint64_t i = 0, seed = 3; i < 100; i++) {
		EXPECT_SAME_WHEN_CONSTANT(PTRTAG_LOW_BITS);
		EXPECT_SAME_WHEN_CONSTANT(PTRTAG_LOW_BYTE);
		EXPECT_SAME_WHEN_CONSTANT(PTRTAG_HIGH_BYTE);
		EXPECT_SAME_WHEN_CONSTANT(PTRTAG_HIGH_BITS);
	}
}

TEST(no_scheme_packs_no_pointer)
{
	const struct ptrtag_needs needs = { .tag_bits = 9 };
	struct ptrtag_scheme s = ptrtag_layout(PTRTAG_LOW_BYTE, &needs);
	ptrtag_word w;

	EXPECT_EQ(PTRTAG_NO_SCHEME, s.kind);
	EXPECT_FALSE(ptrtag_pack(s, &w, 0, &w));
	EXPECT_FALSE(ptrtag_pack(s, NULL, 1, &w));
}

TEST_HARNESS_MAIN
