// SPDX-License-Identifier: GPL-2.0
/* Compressing and decompressing arrays, against doing one at a time. */
#include "common/random.h"
#include "support/guarded.h"
#include "support/paths.h"

#define TRIES 300
#define LONGEST 2000
/* From here up, decompression bypasses the cache. */
#define STREAMED ((4U << 20) + 3)

/* Nothing is loaded from it, so it need not be mapped. */
static struct ptrtag_space some_space(uint64_t *seed)
{
	unsigned int size_bits =
		16 + next_random(seed) % (PTRTAG_WORD_BITS == 64 ? 24 : 12);

	return (struct ptrtag_space){ .base = (char *)0x40000000,
				      .size = (size_t)1 << size_bits,
				      .shift = next_random(seed) % 8 };
}

static void *some_misfit(struct ptrtag_space space, uint64_t *seed)
{
	uint64_t reach = BIT(32 + space.shift);
	char *misfits[] = { space.base,
			    space.base - 128,
			    space.base + space.size,
			    space.base + (space.shift ? 129 : 0),
			    space.base + MIN(reach, space.size),
			    (char *)((uintptr_t)space.base + 128 + INTPTR_MIN),
			    MAP_FAILED };

	return misfits[next_random(seed) % ARRAY_SIZE(misfits)];
}

TEST_F(path, round_trip_up_to_the_first_misfit)
{
	struct guarded wide = map_guarded(LONGEST * sizeof(void *));
	struct guarded narrow = map_guarded(LONGEST * sizeof(ptrtag_ref));
	static ptrtag_ref expected[LONGEST];

	for (uint64_t try = 0, seed = 1; try < TRIES; try++) {
		struct ptrtag_space space = some_space(&seed);
		size_t n = next_random(&seed) % (try % 2 ? LONGEST : 200);
		size_t good = n && try % 3 ? next_random(&seed) % n : n;
		void **pointers =
			against_guard(wide, n * sizeof(void *), try % 5);
		ptrtag_ref *refs =
			against_guard(narrow, good * sizeof(*refs), try % 7);

		for (size_t i = 0; i < n; i++) {
			expected[i].bits =
				i % 11 ? (uint32_t)(next_random(&seed) %
						    (space.size >>
						     space.shift)) :
					 0;
			pointers[i] =
				i == good ?
					some_misfit(space, &seed) :
					ptrtag_decompress(space, expected[i]);
		}
		ASSERT_EQ(good,
			  ptrtag_compress_array(space, pointers, n, refs));
		ASSERT_EQ(0, memcmp(expected, refs, good * sizeof(*refs)));

		pointers = against_guard(wide, good * sizeof(void *), try % 5);
		memset(pointers, 1, good * sizeof(void *));
		ptrtag_decompress_array(space, refs, good, pointers);
		for (size_t i = 0; i < good; i++) {
			ASSERT_EQ(ptrtag_decompress(space, refs[i]),
				  pointers[i]);
		}
	}
}

TEST_F(path, decompress_beyond_the_cache)
{
	const struct ptrtag_space space = { .base = (char *)0x40000000,
					    .size = 1 << 28,
					    .shift = 3 };
	ptrtag_ref *refs = against_guard(map_guarded(STREAMED * sizeof(*refs)),
					 STREAMED * sizeof(*refs), true);
	void **out = against_guard(map_guarded(STREAMED * sizeof(*out)),
				   STREAMED * sizeof(*out), true);
	size_t wrong = 0;

	for (uint32_t i = 0; i < STREAMED; i++)
		refs[i].bits = i;
	ptrtag_decompress_array(space, refs, STREAMED, out);
	for (size_t i = 0; i < STREAMED; i++)
		wrong += out[i] != ptrtag_decompress(space, refs[i]);
	EXPECT_EQ(0, wrong);
}

TEST_HARNESS_MAIN
