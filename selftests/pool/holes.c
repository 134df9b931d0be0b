// SPDX-License-Identifier: GPL-2.0
/* The tree of holes against a plain array. */
#include <kselftest_harness.h>

#include "common/random.h"
#include "lib/pool/holes.h"

#define UNITS 90000

static bool is_free[UNITS];
static size_t first_delivered;
static bool is_wrong;

static void take_in_model(void *length, size_t from, size_t to)
{
	first_delivered = first_delivered < from ? first_delivered : from;
	is_wrong |= (to - from) % *(size_t *)length != 0 ||
		    memchr(is_free + from, false, to - from);
	memset(is_free + from, false, to - from);
}

static size_t lowest_fit(size_t end, size_t length, size_t align)
{
	for (size_t at = 0, from = 0; at < end; at++) {
		if (!is_free[at])
			from = (at + align) / align * align;
		else if (at + 1 == from + length)
			return from;
	}
	return SIZE_MAX;
}

TEST(the_lowest_hole_that_fits_is_found_as_the_tree_grows)
{
	struct holes holes = { 0 };
	size_t found = 0, missed = 0;
	uint64_t seed = 17;

	for (size_t turn = 1; turn <= 600; turn++) {
		size_t end = UNITS / 600 * turn,
		       longest = (size_t)1 << next_random(&seed) % 15;
		unsigned int alignment = next_random(&seed) % 3;
		size_t length = (1 + next_random(&seed) % longest) << alignment,
		       expected;

		if (end > holes.capacity) {
			ASSERT_TRUE(ptrtag_holes_make_room(&holes, 2 * end, 1));
		}
		ptrtag_holes_extend(&holes, end);
		for (int i = 0; i < 3; i++) {
			size_t from = next_random(&seed) % end, to = from;

			while (to < end && !is_free[to] && to - from < longest)
				is_free[to++] = true;
			if (from < to)
				ptrtag_holes_add(&holes, from, to);
		}
		expected = lowest_fit(end, length, (size_t)1 << alignment);
		first_delivered = SIZE_MAX;
		ptrtag_holes_take(&holes, length, alignment,
				  length * (1 + turn % 9), take_in_model,
				  &length);
		ASSERT_EQ(expected, first_delivered);
		ASSERT_FALSE(is_wrong);
		found += expected != SIZE_MAX;
		missed += expected == SIZE_MAX;
	}
	EXPECT_TRUE(found > 100 && missed > 10);
	ptrtag_holes_clear(&holes);
	EXPECT_EQ(UNITS, ptrtag_holes_next(&holes, 0, UNITS, true));
	ptrtag_tables_close(&holes.tables);
}

TEST_HARNESS_MAIN
