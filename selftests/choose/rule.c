// SPDX-License-Identifier: GPL-2.0
/* Choosing is pure, so every kind of host can be tried here. */
#include <kselftest_harness.h>

#include "common/random.h"
#include "support/platforms.h"

TEST(most_tag_bits_for_8_aligned_pointers)
{
	const struct ptrtag_needs *needs = NEEDS(.align = 8);

	EXPECT_EQ(20, ptrtag_max_tag_bits(X86_4LEVEL, needs));
	EXPECT_EQ(11, ptrtag_max_tag_bits(X86_5LEVEL, needs));
	EXPECT_EQ(19, ptrtag_max_tag_bits(ARM64_48, needs));
	EXPECT_EQ(15, ptrtag_max_tag_bits(ARM64_52, needs));
	EXPECT_EQ(8, ptrtag_max_tag_bits(ARM64_48_MTE, needs));
	EXPECT_EQ(7, ptrtag_max_tag_bits(ARM64_52_MTE, needs));
	EXPECT_EQ(29, ptrtag_max_tag_bits(SV39, needs));
	EXPECT_EQ(3, ptrtag_max_tag_bits(NOTHING_KNOWN, needs));
	EXPECT_EQ(3, ptrtag_max_tag_bits(X32, needs));
}

TEST(schemes_are_preferred_in_order)
{
	EXPECT_STREQ("low-bits",
		     chosen(X86_4LEVEL, NEEDS(.tag_bits = 3, .align = 8)));
	EXPECT_STREQ("low-byte", chosen(X86_5LEVEL, NEEDS(.tag_bits = 8)));
	EXPECT_STREQ("high-byte",
		     chosen(X86_5LEVEL,
			    NEEDS(.tag_bits = 8, .align = 2, .int_bits = 63)));
	EXPECT_STREQ("high-bits", chosen(X86_4LEVEL, NEEDS(.tag_bits = 9)));
	EXPECT_STREQ("mid-bits", chosen(ANDROID_39, NEEDS(.tag_bits = 17)));
}

TEST(an_unknown_fact_counts_as_may_be_set)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 4, .align = 8);
	struct ptrtag_facts facts = *X86_4LEVEL;

	facts.user_bits_max = 0;
	EXPECT_STREQ("none", chosen(&facts, needs));
	EXPECT_STREQ("user_bits_max", obstacle(&facts, needs, PTRTAG_LOW_BYTE));

	facts = *X86_4LEVEL;
	facts.heap_tag_mask = PTRTAG_MASK_UNKNOWN;
	EXPECT_STREQ("none", chosen(&facts, needs));
	EXPECT_STREQ("heap_tag_mask", obstacle(&facts, needs, PTRTAG_MID_BITS));

	facts = *X86_4LEVEL;
	facts.word_bits = 0;
	EXPECT_STREQ("none", chosen(&facts, needs));
	EXPECT_STREQ("word_bits", obstacle(&facts, needs, PTRTAG_LOW_BYTE));
	EXPECT_STREQ("none", chosen(&facts, NEEDS(.align = 8, .int_bits = 32)));

	facts = *X86_5LEVEL;
	facts.user_bits_default = 0;
	EXPECT_EQ(8, ptrtag_max_tag_bits(
			     &facts,
			     NEEDS(.addresses = PTRTAG_ADDRESSES_DEFAULT)));
}

TEST(a_promise_frees_bits)
{
	EXPECT_EQ(20, ptrtag_max_tag_bits(
			      X86_5LEVEL,
			      NEEDS(.align = 8,
				    .addresses = PTRTAG_ADDRESSES_DEFAULT)));
	EXPECT_EQ(19, ptrtag_max_tag_bits(ARM64_48_MTE,
					  NEEDS(.align = 8,
						.untagged_heap = true)));
}

TEST(a_promise_is_not_believed_against_active_mte)
{
	const struct ptrtag_needs *needs =
		NEEDS(.tag_bits = 8, .untagged_heap = true);
	struct ptrtag_facts facts = *ARM64_48_MTE;

	facts.mte = PTRTAG_ACTIVE;
	EXPECT_STREQ("mid-bits", chosen(&facts, needs));
	EXPECT_STREQ("mte", obstacle(&facts, needs, PTRTAG_HIGH_BYTE));
}

/* The property that everything rests on, with the mask worked out afresh. */
TEST(whatever_is_chosen_keeps_every_possible_pointer)
{
	const uint64_t heaps[] = { 0, MTE_TAG_BITS, TOP_BYTE, BITS(62, 57) };
	unsigned int granted = 0;
	uint64_t seed = 5;

	for (int i = 0; i < 20000; i++) {
		uint64_t r = next_random(&seed), heap = heaps[r & 3], possible;
		unsigned int max = 32 + (r >> 8) % 33, g = r >> 2 & 7;
		unsigned int window = 32 + (r >> 16) % (max - 31);
		const struct ptrtag_needs needs = {
			.tag_bits = (r >> 24) % 24,
			.align = 1U << g,
			.addresses = r >> 5 & 1,
			.int_bits = r >> 6 & 1 ? (r >> 32) % 65 : 0,
			.doubles = r >> 40 & 3 ? 0 : (r >> 42) % 3,
			.untagged_heap = r >> 7 & 1,
		};
		struct ptrtag_scheme s;

		if (ptrtag_choose(PLATFORM(64, max, window, heap,
					   PTRTAG_ABSENT),
				  &needs, &s))
			continue;
		granted++;
		possible = UINT64_MAX >>
			   (64 - (needs.addresses ? window : max));
		possible = (possible | (needs.untagged_heap ? 0 : heap)) >>
			   g << g;
		ASSERT_EQ(possible, possible & s.kept);
		ASSERT_EQ(needs.tag_bits, s.tag_bits);
		ASSERT_GE(s.int_bits, needs.int_bits);
	}
	EXPECT_GT(granted, 5000);
}

TEST(a_layout_never_depends_on_the_platform)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 10, .align = 8);
	struct ptrtag_scheme a, b;

	ASSERT_EQ(0, ptrtag_choose(SV39, needs, &a));
	ASSERT_EQ(0, ptrtag_choose(X86_5LEVEL, needs, &b));
	EXPECT_EQ(0, memcmp(&a, &b, sizeof(a)));
}

TEST(a_refusal_names_what_is_in_the_way)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 16, .align = 8);
	struct ptrtag_verdict verdict;

	EXPECT_EQ(-ERANGE, ptrtag_explain(X86_5LEVEL, needs, PTRTAG_HIGH_BITS,
					  &verdict));
	EXPECT_EQ(BITS(55, 51), verdict.lost);
	EXPECT_STREQ("loses bits 55..51, and user_bits_max is 56",
		     verdict.reason);
	EXPECT_STREQ("align", obstacle(X86_5LEVEL, needs, PTRTAG_LOW_BITS));
	EXPECT_STREQ("tag_bits", obstacle(X86_5LEVEL, needs, PTRTAG_LOW_BYTE));
	EXPECT_STREQ("word_bits", obstacle(X32, needs, PTRTAG_MID_BITS));
	EXPECT_STREQ("safe", obstacle(X86_4LEVEL, needs, PTRTAG_HIGH_BITS));
}

TEST(doubles_go_where_every_pointer_fits)
{
	const struct ptrtag_needs *most = NEEDS(.tag_bits = 2, .align = 8,
						.doubles = PTRTAG_DOUBLES_MOST);
	const struct ptrtag_needs *all =
		NEEDS(.tag_bits = 2, .align = 8, .doubles = PTRTAG_DOUBLES_ALL);
	const struct ptrtag_facts *const wide[] = { X86_5LEVEL, ARM64_52,
						    ARM64_48_MTE, ANDROID_39,
						    NOTHING_KNOWN };

	EXPECT_STREQ("nan-box", chosen(X86_4LEVEL, most));
	EXPECT_STREQ("nan-box", chosen(ARM64_48, all));
	for_each(facts, wide) {
		EXPECT_STREQ("self-tag", chosen(*facts, most));
		EXPECT_STREQ("none", chosen(*facts, all));
	}
	EXPECT_STREQ("none", chosen(X32, most));
	EXPECT_STREQ("self-tag",
		     chosen(X86_4LEVEL,
			    NEEDS(.tag_bits = 1, .align = 8, .int_bits = 63,
				  .doubles = PTRTAG_DOUBLES_MOST)));
}

TEST(integers_take_one_bit_beside_the_tags)
{
	EXPECT_STREQ("low-bits",
		     chosen(NOTHING_KNOWN, NEEDS(.align = 2, .int_bits = 63)));
	EXPECT_STREQ("none",
		     chosen(X86_4LEVEL, NEEDS(.align = 8, .int_bits = 64)));
	EXPECT_STREQ("low-bits",
		     chosen(X32, NEEDS(.align = 2, .int_bits = 31)));
	EXPECT_STREQ("none", chosen(X32, NEEDS(.align = 8, .int_bits = 32)));
	EXPECT_EQ(19, ptrtag_max_tag_bits(X86_4LEVEL,
					  NEEDS(.align = 8, .int_bits = 1)));
}

TEST(hardware_untag_is_granted_only_where_it_is_on)
{
	const struct ptrtag_needs *needs =
		NEEDS(.tag_bits = 6, .hardware_untag = true);
	struct ptrtag_facts lam = *X86_5LEVEL;

	EXPECT_STREQ("high-byte", chosen(ARM64_48, needs));
	EXPECT_STREQ("none", chosen(ARM64_48_MTE, needs));
	lam.lam = PTRTAG_AVAILABLE;
	lam.pointer_masking = PTRTAG_ABSENT;
	EXPECT_STREQ("lam", obstacle(&lam, needs, PTRTAG_HW_TAG));
	lam.ignored_mask = BITS(62, 57);
	EXPECT_STREQ("hw-tag", chosen(&lam, needs));
	lam.ignored_mask = BITS(60, 57);
	EXPECT_EQ(4, ptrtag_max_tag_bits(&lam, needs));
}

TEST(a_fixed_scheme_is_verified_whatever_the_environment_says)
{
	setenv("PTRTAG_SCHEME", "high-bits", 1);
	EXPECT_EQ(0, ptrtag_verify(PTRTAG_LOW_BITS,
				   NEEDS(.tag_bits = 3, .align = 8)));
	EXPECT_EQ(-ERANGE, ptrtag_verify(PTRTAG_LOW_BITS,
					 NEEDS(.tag_bits = 4, .align = 8)));
	EXPECT_EQ(-ERANGE,
		  ptrtag_verify(PTRTAG_HIGH_BITS, NEEDS(.tag_bits = 31)));
	EXPECT_EQ(-EINVAL, ptrtag_verify(PTRTAG_NO_SCHEME, NEEDS(0)));
}

TEST(a_pool_is_a_platform_of_its_own)
{
	EXPECT_EQ(37, ptrtag_max_tag_bits(NOTHING_KNOWN,
					  NEEDS(.align = 8, .pool_bits = 30)));
	EXPECT_EQ(5,
		  ptrtag_max_tag_bits(X32, NEEDS(.align = 8, .pool_bits = 30)));
	EXPECT_STREQ("pool_bits",
		     obstacle(X86_4LEVEL, NEEDS(.tag_bits = 8, .pool_bits = 60),
			      PTRTAG_LOW_BYTE));
	EXPECT_STREQ("none", chosen(ARM64_48, NEEDS(.pool_bits = 30,
						    .hardware_untag = true)));
	EXPECT_STREQ("none", chosen(ARM64_48, NEEDS(.pool_bits = 30,
						    .scanner_safe = true)));
}

TEST(a_pool_must_fit_its_host)
{
	const struct ptrtag_facts *only_max = PLATFORM(64, 56, 0, 0, 0);

#define POOL(bits) NEEDS(.tag_bits = 3, .align = 8, .pool_bits = (bits))
	EXPECT_STREQ("user_bits_default",
		     obstacle(SV39, POOL(43), PTRTAG_LOW_BITS));
	EXPECT_STREQ("none", chosen(SV39, POOL(38)));
	EXPECT_STREQ("low-bits", chosen(SV39, POOL(37)));
	EXPECT_STREQ("none", chosen(X86_5LEVEL, POOL(47)));
	EXPECT_STREQ("none", chosen(only_max, POOL(47)));
	EXPECT_STREQ("low-bits", chosen(only_max, POOL(46)));
	EXPECT_STREQ("none", chosen(X32, POOL(43)));
	EXPECT_STREQ("user_bits_max",
		     obstacle(NOTHING_KNOWN, POOL(32), PTRTAG_LOW_BITS));
}

TEST(a_promise_is_not_believed_where_every_heap_is_tagged)
{
	const struct ptrtag_needs *needs =
		NEEDS(.tag_bits = 8, .untagged_heap = true);
	struct ptrtag_facts facts = *ANDROID_39;

	facts.heap_tags_in_use = TOP_BYTE;
	EXPECT_STREQ("mid-bits", chosen(&facts, needs));
	EXPECT_STREQ("heap_tags_in_use",
		     obstacle(&facts, needs, PTRTAG_HIGH_BYTE));
}

TEST(bad_needs_are_errors)
{
	const struct ptrtag_needs bad[] = {
		{ .tag_bits = 65 },	      { .align = 24 },
		{ .align = (size_t)1 << 31 }, { .addresses = 2 },
		{ .int_bits = 65 },	      { .doubles = 3 },
	};
	struct ptrtag_scheme s;

	for_each(needs, bad) {
		errno = 0;
		EXPECT_EQ(-EINVAL, ptrtag_select(needs, &s));
		EXPECT_EQ(EINVAL, errno);
	}
	EXPECT_EQ(-EINVAL, ptrtag_select(NULL, &s));
	EXPECT_EQ(-EINVAL,
		  ptrtag_choose(PLATFORM(48, 0, 0, 0, 0), NEEDS(0), &s));
	EXPECT_EQ(-ERANGE, ptrtag_select(NEEDS(.tag_bits = 64), &s));
}

TEST(an_older_program_gets_only_schemes_that_it_knows)
{
	struct ptrtag_abi_ abi = ptrtag_this_abi_();
	struct ptrtag_scheme s;

	abi.kinds = BIT(PTRTAG_LOW_BITS) | BIT(PTRTAG_LOW_BYTE);
	EXPECT_EQ(-ERANGE,
		  ptrtag_choose_(X86_4LEVEL, NEEDS(.tag_bits = 9), &s, abi));
}

TEST(a_caller_may_choose_among_some_kinds)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 3, .align = 8);
	uint32_t kinds = PTRTAG_KIND_BIT(PTRTAG_MID_BITS) |
			 PTRTAG_KIND_BIT(PTRTAG_HIGH_BYTE);
	struct ptrtag_scheme s;

	ASSERT_EQ(0, ptrtag_choose_among(X86_4LEVEL, needs, kinds, &s));
	EXPECT_STREQ("high-byte", ptrtag_name(s));
	ASSERT_EQ(0, ptrtag_choose_among(ARM64_48_MTE, needs, kinds, &s));
	EXPECT_STREQ("mid-bits", ptrtag_name(s));
	EXPECT_EQ(-ERANGE, ptrtag_choose_among(X32, needs, kinds, &s));
	EXPECT_EQ(-ERANGE, ptrtag_choose_among(X86_4LEVEL, needs, 0, &s));
}

/* Notes and programs of the first release hold these. */
TEST(released_numbers_and_places_stay)
{
	static const char *const names[] = {
		"none",	    "low-bits", "low-byte", "high-byte", "high-bits",
		"mid-bits", "hw-tag",	"nan-box",  "self-tag"
	};

	for (size_t number = 0; number < ARRAY_SIZE(names); number++)
		EXPECT_STREQ(names[number], ptrtag_kind_name(number));
	EXPECT_EQ(48, sizeof(struct ptrtag_declaration_));
	EXPECT_EQ(28,
		  offsetof(struct ptrtag_declaration_, needs.untagged_heap));
	EXPECT_EQ(40, offsetof(struct ptrtag_declaration_, needs.pool_bits));
	EXPECT_EQ(80, sizeof(struct ptrtag_scheme));
}

TEST(a_newer_program_may_not_ask_for_more_than_we_know)
{
	struct {
		struct ptrtag_needs needs;
		uint64_t future;
	} newer = { 0 };
	struct ptrtag_abi_ abi = ptrtag_this_abi_();
	struct ptrtag_scheme s;

	abi.needs_size += sizeof(newer.future);
	EXPECT_EQ(0, ptrtag_select_(&newer.needs, &s, abi));
	newer.future = 1;
	EXPECT_EQ(-E2BIG, ptrtag_select_(&newer.needs, &s, abi));
}

TEST(the_environment_picks_among_safe_schemes_only)
{
	const struct ptrtag_needs *needs = NEEDS(.tag_bits = 3, .align = 8);
	struct ptrtag_scheme s;

	setenv("PTRTAG_SCHEME", "high-bits", 1);
	ASSERT_EQ(0, ptrtag_select(needs, &s));
	EXPECT_STREQ("high-bits", ptrtag_name(s));
	EXPECT_STREQ("low-bits", chosen(X86_4LEVEL, needs));

	setenv("PTRTAG_SCHEME", "low-bits", 1);
	EXPECT_EQ(-ERANGE, ptrtag_select(NEEDS(.tag_bits = 4, .align = 8), &s));
	setenv("PTRTAG_SCHEME", "high-bits", 1);
	EXPECT_EQ(-ERANGE,
		  ptrtag_select(NEEDS(.tag_bits = 40, .align = 8), &s));
	setenv("PTRTAG_SCHEME", "hihg-bits", 1);
	EXPECT_EQ(-EINVAL, ptrtag_select(needs, &s));
	setenv("PTRTAG_SCHEME", "", 1);
	ASSERT_EQ(0, ptrtag_select(needs, &s));
	EXPECT_STREQ("low-bits", ptrtag_name(s));
}

TEST_HARNESS_MAIN
