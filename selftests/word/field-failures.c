// SPDX-License-Identifier: GPL-2.0
/* Pointers and hosts that have broken real programs' tagging. */
#include <kselftest_harness.h>

#include "support/platforms.h"

static bool survives(enum ptrtag_kind kind, const struct ptrtag_needs *needs,
		     uint64_t pointer)
{
	struct ptrtag_scheme s = ptrtag_layout(kind, needs);
	uintptr_t tag = (uintptr_t)ptrtag_low_mask_(needs->tag_bits);
	void *p = (void *)(uintptr_t)pointer;
	ptrtag_word w;

	if (!ptrtag_pack(s, p, tag, &w))
		return false;
	/* Packing it and getting back something else is never an answer. */
	if (ptrtag_ptr(s, w) != p || ptrtag_tag(s, w) != tag)
		abort();
	return true;
}

#if __SIZEOF_POINTER__ == 8

TEST(android_takes_the_top_byte)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 3, .align = 8);
	const enum ptrtag_kind refused[] = { PTRTAG_HIGH_BYTE, PTRTAG_LOW_BYTE,
					     PTRTAG_NAN_BOX };

	for_each(kind, refused) {
		EXPECT_STREQ("heap_tag_mask",
			     obstacle(ANDROID_39, needs, *kind));
		EXPECT_FALSE(survives(*kind, needs, 0xb400007757036010));
	}
	EXPECT_TRUE(survives(PTRTAG_MID_BITS, needs, 0xb400007757036010));
	EXPECT_TRUE(survives(PTRTAG_LOW_BITS, needs, 0xb400007757036010));
}

TEST(every_mte_tag_survives)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 8, .align = 8);

	ASSERT_STREQ("mid-bits", chosen(ARM64_48_MTE, needs));
	for (uint64_t tag = 0; tag < 16; tag++)
		EXPECT_TRUE(survives(PTRTAG_MID_BITS, needs,
				     tag << 56 | 0x77d3627f80));
}

TEST(a_fault_address_can_be_compared_with_a_tagged_buffer)
{
#if defined(__x86_64__) || defined(__aarch64__) || defined(__riscv)
	EXPECT_EQ(0x10, ptrtag_address((void *)0x0000007012340010) -
				ptrtag_address((void *)0xb400007012340000));
#else /* no heap has tags, and on s390x that is an address */
	EXPECT_EQ(0xb400007012340000,
		  ptrtag_address((void *)0xb400007012340000));
#endif
	EXPECT_EQ(0x00ffffff8cc2b980,
		  ptrtag_address((void *)0x00ffffff8cc2b980));
}

TEST(bit_47_comes_back_without_sign_extension)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 16);

	EXPECT_STREQ("high-bits", chosen(ARM64_48, needs));
	EXPECT_TRUE(survives(PTRTAG_HIGH_BITS, needs, 0x0000ffff94d66ed4));
	EXPECT_STREQ("none", chosen(ARM64_48, NEEDS(.tag_bits = 17)));
	EXPECT_FALSE(survives(PTRTAG_HIGH_BITS, NEEDS(.tag_bits = 17),
			      0x0000ffff94d66ed4));
}

TEST(sv57_grants_16_bits_only_for_default_addresses)
{
	const struct ptrtag_needs *needs =
		NEEDS(.tag_bits = 16, .addresses = PTRTAG_ADDRESSES_DEFAULT);

	EXPECT_STREQ("none", chosen(SV57, NEEDS(.tag_bits = 16)));
	EXPECT_STREQ("high-bits", chosen(SV57, needs));
	EXPECT_FALSE(survives(PTRTAG_HIGH_BITS, needs, 0x00ffffff8cc2b980));
}

TEST(upper_half_pointers_pack_only_where_they_are_kept)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 2, .align = 8);

	for_each_kind(kind) {
		bool whole = kind == PTRTAG_LOW_BITS ||
			     kind == PTRTAG_SELF_TAG ||
			     kind == PTRTAG_HIGH_BITS;

		EXPECT_EQ(whole, survives(kind, needs, 0xfffffd7fffdff8a0));
		EXPECT_FALSE(survives(kind, needs, (uintptr_t)MAP_FAILED));
	}
}

#else

TEST(a_32_bit_word_offers_no_high_bits)
{
	struct ptrtag_scheme s;

	EXPECT_EQ(4, sizeof(ptrtag_word));
	EXPECT_EQ(0, ptrtag_select(NEEDS(.tag_bits = 3, .align = 8), &s));
	EXPECT_EQ(-ERANGE, ptrtag_select(NEEDS(.tag_bits = 4, .align = 8), &s));
}

#endif

TEST(a_pointer_less_aligned_than_declared_is_refused)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 4, .align = 16);

	EXPECT_FALSE(survives(PTRTAG_LOW_BITS, needs, 0x5c201008));
	EXPECT_FALSE(survives(PTRTAG_HIGH_BITS, needs, 0x5c201008));
	EXPECT_TRUE(survives(PTRTAG_LOW_BYTE, needs, 0x201008));
}

TEST(a_scanner_can_follow_the_word)
{
	EXPECT_STREQ("none", chosen(X86_4LEVEL, NEEDS(.tag_bits = 4, .align = 8,
						      .scanner_safe = true)));
	for_each_kind(kind) {
		for (unsigned int i = 0; i < 8; i++) {
			const struct ptrtag_needs *needs =
				NEEDS(.tag_bits = i / 2, .align = 16,
				      .int_bits = i % 2, .scanner_safe = true);
			struct ptrtag_scheme s = ptrtag_layout(kind, needs);
			uintptr_t size = (uintptr_t)1 << needs->tag_bits;
			ptrtag_word w;

			if (ptrtag_pack(s, (void *)0x1000, size - 1, &w)) {
				EXPECT_LT(w.bits - 0x1000, size);
			}
		}
	}
}

TEST(layout_ids_differ_exactly_when_layouts_do)
{
	static struct ptrtag_scheme all[PTRTAG_LAST_KIND * 128];
	size_t n = 0;

	for_each_kind(kind)
		for (unsigned int i = 0; i < 128; i++)
			all[n++] = ptrtag_layout(
				kind, NEEDS(.tag_bits = i & 3,
					    .align = 1U << (i >> 2 & 3),
					    .int_bits = i >> 4 & 1,
					    .scanner_safe = i >> 5 & 1,
					    .hardware_untag = i >> 6));

	for_each(a, all)
		for_each(b, all)
			ASSERT_EQ(a->id == b->id, !memcmp(a, b, sizeof(*a)));
}

TEST_HARNESS_MAIN
