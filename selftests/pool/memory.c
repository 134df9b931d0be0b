// SPDX-License-Identifier: GPL-2.0
/* Freed memory serves any size and any thread, and goes back to the system. */
#include <kselftest_harness.h>

#include "support/pools.h"
#include "support/workloads.h"

#define LIVE (4 * MIB)

static uint64_t resident_bytes(void)
{
	return resident_part(&main_heap, 256 * MIB);
}

/* A pool that is no larger than the bound shows that nothing is stranded. */
#define TEST_WORKLOAD(name, bound)                                          \
	TEST(name##_fits_a_pool_little_larger_than_what_lives)              \
	{                                                                   \
		ASSERT_EQ(0, ptrtag_pool_init(                              \
				     &main_heap,                            \
				     OPTIONS(.size = LIVE * (bound) / 100 + \
						     2 * MIB)));            \
		name(LIVE);                                                 \
	}
EACH_WORKLOAD(TEST_WORKLOAD)

TEST(a_pool_with_room_to_spare_does_not_spread)
{
	ASSERT_EQ(0, ptrtag_pool_init(&main_heap,
				      OPTIONS(.pages = PTRTAG_PAGES_SMALL)));
	shifting_sizes(LIVE);
	growing_strings(LIVE / 2);
	handing_over(LIVE);
	EXPECT_LT(resident_bytes(), 2 * LIVE);
}

TEST(a_hole_serves_a_slightly_larger_object_in_a_default_pool)
{
	ASSERT_EQ(0, ptrtag_pool_init(&main_heap,
				      OPTIONS(.pages = PTRTAG_PAGES_SMALL)));
	creeping_sizes(LIVE);
	EXPECT_LT(resident_bytes(), LIVE + LIVE / 4);
}

TEST(a_pool_with_a_size_holds_objects_at_their_exact_size)
{
	size_t n = 0;

	ASSERT_EQ(0, ptrtag_pool_init(&main_heap, OPTIONS(.size = LIVE)));
	while (ptrtag_pool_alloc(&main_heap, 520))
		n++;
	EXPECT_GE(n, (LIVE - (size_t)getpagesize()) / 520);
}

TEST(memory_goes_back_unasked_in_whatever_order_it_is_freed)
{
	const size_t sizes[] = { 256, 3000 }, bytes = 48 * MIB;

	for_each(size, sizes) {
		const size_t n = bytes / *size;
		void **slots = new_slots(n);
		uint64_t seed = 3;

		ASSERT_EQ(0, ptrtag_pool_init(
				     &main_heap,
				     OPTIONS(.pages = PTRTAG_PAGES_SMALL)));
		for (size_t i = 0; i < n; i++) {
			size_t other = next_random(&seed) % (i + 1);

			slots[i] = slots[other];
			slots[other] = make(&main_heap, *size);
		}
		EXPECT_GE(resident_bytes(), bytes);
		drop_all(slots, n);
		EXPECT_LT(resident_bytes(), 10 * MIB);
		ptrtag_pool_destroy(&main_heap);
	}
}

TEST(a_reset_keeps_what_rounds_need_and_not_a_single_peak)
{
	static const struct {
		size_t used, least_kept, most_kept;
	} rounds[] = { { 64, 0, 33 }, { 64, 64, 65 }, { 1, 0, 35 } };

	ASSERT_EQ(0, ptrtag_pool_init(&main_heap,
				      OPTIONS(.pages = PTRTAG_PAGES_SMALL)));
	for_each(round, rounds) {
		make(&main_heap, round->used * MIB);
		ptrtag_pool_reset(&main_heap);
		EXPECT_GE(resident_bytes(), round->least_kept * MIB);
		EXPECT_LE(resident_bytes(), round->most_kept * MIB);
	}
}

TEST_HARNESS_MAIN
