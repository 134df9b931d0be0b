// SPDX-License-Identifier: GPL-2.0
/* Allocating, freeing and referring to objects. It also runs under ASan. */
#include <kselftest_harness.h>

#include "common/random.h"
#include "lib/pool/sizes.h"
#include "support/pools.h"

#define SLOTS 512

static struct ptrtag_pool pool;

static size_t some_size(uint64_t *seed)
{
	uint64_t r = next_random(seed);

	return (size_t)(r >> 8) % (r % 64 ? 70 : r % 128 ? 1100 : 20000);
}

static bool is_filled(const unsigned char *p, size_t size, size_t slot)
{
	return !size || (p[0] == slot % 251 && !memcmp(p, p + 1, size - 1));
}

static bool churns(unsigned int granularity, uint64_t size, size_t *refusals)
{
	struct {
		ptrtag_ref ref;
		size_t size;
	} slots[SLOTS] = { 0 };
	uint64_t seed = granularity;

	if (ptrtag_pool_init(&pool,
			     OPTIONS(.size = size, .granularity = granularity)))
		return false;
	for (int turn = 0; turn < 20000; turn++) {
		size_t slot = next_random(&seed) % SLOTS,
		       bytes = some_size(&seed);
		unsigned char *p =
			ptrtag_decompress(pool.space, slots[slot].ref);
		ptrtag_ref ref;

		if (p && !is_filled(p, slots[slot].size, slot))
			return false;
		ptrtag_ref_free(&pool, slots[slot].ref, slots[slot].size);

		slots[slot].ref = ptrtag_ref_alloc(&pool, bytes);
		slots[slot].size = bytes;
		p = ptrtag_decompress(pool.space, slots[slot].ref);
		*refusals += !p;
		if ((uintptr_t)p % granularity ||
		    (bytes % 16 == 0 && bytes && (uintptr_t)p % 16) ||
		    (bytes % 8 == 0 && (uintptr_t)p % 8) ||
		    !ptrtag_compress(pool.space, p, &ref) ||
		    ref.bits != slots[slot].ref.bits)
			return false;
		if (p)
			memset(p, (int)(slot % 251), bytes);
	}
	ptrtag_pool_destroy(&pool);
	return true;
}

TEST(objects_of_many_sizes_never_overlap_and_are_aligned)
{
	const unsigned int granularities[] = { 1, 2, 4, 8, 16, 128, 4096 };
	size_t refusals = 0;

	for_each(granularity, granularities) {
		EXPECT_TRUE(churns(*granularity, 256 * MIB, &refusals))
		TH_LOG("granularity %u", *granularity);
	}
	EXPECT_EQ(0, refusals);
}

TEST(the_same_holds_in_a_pool_that_keeps_running_out)
{
	size_t refusals = 0;

	EXPECT_TRUE(churns(1, 128 << 10, &refusals));
	EXPECT_TRUE(churns(8, 128 << 10, &refusals));
	EXPECT_TRUE(churns(64, 128 << 10, &refusals));
	EXPECT_GT(refusals, 0);
}

TEST(each_size_has_the_least_list_that_holds_it)
{
	uint64_t seed = 4;

	for (int i = 0; i < 100000; i++) {
		size_t size =
			i < 5000 ? (size_t)i + 9 :
				   9 + (size_t)(next_random(&seed) %
							(LARGEST_OBJECT - 8) >>
						i % 32);

		ASSERT_GE(bytes_in(list_for(size)), size);
		ASSERT_LT(bytes_in(list_for(size) - 1), size);
	}
}

TEST(a_full_pool_refuses_and_works_again_after_a_free)
{
	void *last = NULL, *p;

	ASSERT_EQ(0, ptrtag_pool_init(&pool, OPTIONS(.size = MIB)));
	while ((p = ptrtag_pool_alloc(&pool, 200)))
		last = p;
	EXPECT_EQ(ENOSPC, errno);
	EXPECT_STREQ("the pool of 1024 KiB has no room for 2",
		     strndupa(pool.error, 38));
	EXPECT_TRUE(ptrtag_ref_is_null(ptrtag_ref_alloc(&pool, 200)));

	ptrtag_pool_free(&pool, last, 200);
	EXPECT_EQ(last, ptrtag_pool_alloc(&pool, 200));
	ptrtag_pool_reset(&pool);
	EXPECT_NE(NULL, ptrtag_pool_alloc(&pool, MIB / 2));
	ptrtag_pool_destroy(&pool);
}

TEST(small_objects_join_into_room_for_a_large_one)
{
	static void *objects[MIB / 24];
	size_t n = 0;

	ASSERT_EQ(0, ptrtag_pool_init(&pool, OPTIONS(.size = MIB)));
	while ((objects[n] = ptrtag_pool_alloc(&pool, 24)))
		n++;
	for (size_t i = 0; i < 7; i++)
		for (size_t j = i; j < n; j += 7)
			ptrtag_pool_free(&pool, objects[j], 24);
	EXPECT_NE(NULL, ptrtag_pool_alloc(&pool, MIB * 3 / 4));
	ptrtag_pool_destroy(&pool);
}

TEST(resizing_keeps_the_contents_and_the_neighbours)
{
	struct {
		ptrtag_ref ref;
		size_t size;
	} slots[64] = { 0 };
	size_t refusals = 0, stayed = 0;
	uint64_t seed = 17;

	ASSERT_EQ(0, ptrtag_pool_init(&pool, OPTIONS(.size = 256 << 10)));
	for (int turn = 0; turn < 5000; turn++) {
		size_t slot = next_random(&seed) % ARRAY_SIZE(slots),
		       old = slots[slot].size;
		size_t size = next_random(&seed) % (turn % 2 ? 20000 : 100);
		ptrtag_ref ref =
			ptrtag_ref_resize(&pool, slots[slot].ref, old, size);

		refusals += !ref.bits;
		stayed += ref.bits == slots[slot].ref.bits;
		if (!ref.bits) {
			ref = slots[slot].ref;
			size = old;
		}
		ASSERT_TRUE(is_filled(ptrtag_ref_ptr(pool.space, ref),
				      old < size ? old : size, slot));
		memset(ptrtag_ref_ptr(pool.space, ref), (int)slot, size);
		slots[slot].ref = ref;
		slots[slot].size = size;
	}
	EXPECT_GT(refusals, 0);
	EXPECT_TRUE(stayed || pool.debug);
	ptrtag_pool_destroy(&pool);
}

TEST(absurd_sizes_do_not_wrap)
{
	const size_t sizes[] = { SIZE_MAX, SIZE_MAX - 2, SIZE_MAX - 40,
				 SIZE_MAX / 2 + 1, MIB };

	ASSERT_EQ(0, ptrtag_pool_init(&pool, OPTIONS(.size = MIB)));
	for_each(size, sizes) {
		EXPECT_EQ(NULL, ptrtag_pool_alloc(&pool, *size));
	}
	EXPECT_NE(NULL, ptrtag_pool_alloc(&pool, 8));
	ptrtag_pool_destroy(&pool);
}

TEST(only_granules_of_the_pool_compress)
{
	ptrtag_ref ref = { 77 };
	char *p;

	ASSERT_EQ(0, ptrtag_pool_init(&pool, OPTIONS(.size = MIB)));
	p = ptrtag_pool_alloc(&pool, 32);
	EXPECT_FALSE(ptrtag_compress(pool.space, &ref, &ref));
	EXPECT_FALSE(ptrtag_compress(pool.space, pool.space.base, &ref));
	EXPECT_FALSE(ptrtag_compress(pool.space, pool.space.base - 8, &ref));
	EXPECT_FALSE(ptrtag_compress(pool.space, pool.space.base + MIB, &ref));
	EXPECT_FALSE(ptrtag_compress(pool.space, p + 4, &ref));
	EXPECT_EQ(77, ref.bits);
	ASSERT_TRUE(ptrtag_compress(pool.space, p + 8, &ref));
	EXPECT_EQ(p + 8, ptrtag_ref_ptr(ptrtag_space_of(&pool, 8), ref));
	ASSERT_TRUE(ptrtag_compress(pool.space, NULL, &ref));
	EXPECT_EQ(0, ref.bits);
	ptrtag_pool_destroy(&pool);
}

TEST(bad_options_are_named)
{
	const struct {
		struct ptrtag_pool_options options;
		const char *words;
	} cases[] = {
		{ { .granularity = 12 }, "granularity is 12" },
		{ { .pages = 9 }, "pages is 9" },
		{ { .prefault = true }, "need a size" },
		{ { .size = BIT(32) + 1, .granularity = 1 }, "reach 4 GiB" },
	};

	for_each(bad, cases) {
		EXPECT_EQ(-EINVAL, ptrtag_pool_init(&pool, &bad->options));
		EXPECT_NE(NULL, strstr(pool.error, bad->words));
		ptrtag_pool_destroy(&pool);
	}
}

TEST(a_32_bit_word_holds_tagged_references_and_integers)
{
	uint64_t seed = 6;

	for (unsigned int i = 0; i < 2 * (PTRTAG_WORD32_MAX_TAG_BITS + 1) * 200;
	     i++) {
		unsigned int ints = i % 2,
			     n = i / 2 % (PTRTAG_WORD32_MAX_TAG_BITS + 1);
		struct ptrtag_scheme s = ptrtag_scheme32(n, ints);
		ptrtag_ref ref = { (uint32_t)next_random(&seed) >> i % 19 };
		uintptr_t tag = next_random(&seed) & ptrtag_tag_max(s);
		int64_t number = (int64_t)next_random(&seed) >> (31 + i % 5);
		uint64_t model = ((uint64_t)ref.bits << n | tag) << ints;
		ptrtag_word32 w;

		ASSERT_FALSE(ptrtag_pack32(s, (ptrtag_ref){ 0 },
					   ptrtag_tag_max(s) + 1, &w));
		ASSERT_EQ(model <= UINT32_MAX, ptrtag_pack32(s, ref, tag, &w));
		if (model <= UINT32_MAX) {
			ASSERT_EQ(model, w.bits);
			ASSERT_EQ(ref.bits, ptrtag_ref32(s, w).bits);
			ASSERT_EQ(tag, ptrtag_tag(s, ptrtag_widen(w)));
		}
		ASSERT_EQ(ints && number >= -(1 << 30) && number < 1 << 30,
			  ptrtag_pack_int32(s, number, &w));
		if (ptrtag_pack_int32(s, number, &w)) {
			ASSERT_TRUE(ptrtag_is_int(s, ptrtag_widen(w)));
			ASSERT_EQ(number, ptrtag_int32(w));
		}
	}
}

TEST_HARNESS_MAIN
