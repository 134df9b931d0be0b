// SPDX-License-Identifier: GPL-2.0
/* The atomic pointer, with a counter in the word and with one beside it. */
#include <kselftest_harness.h>
#include <pthread.h>

#include "lib/util.h"

#define THREADS 4
#define TURNS 3000

struct node {
	_Alignas(8) struct node *next;
	long visits;
};

FIXTURE(counter)
{
	struct ptrtag_atomic atomic;
};

FIXTURE_VARIANT(counter)
{
	unsigned int least_bits;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(counter, in_the_word) { 3 };
FIXTURE_VARIANT_ADD(counter, in_a_second_word) { PTRTAG_WORD_BITS };
/* clang-format on */

FIXTURE_SETUP(counter)
{
	const struct ptrtag_needs needs = { .tag_bits = variant->least_bits,
					    .align = 8 };

	ASSERT_EQ(0, ptrtag_atomic_init(&self->atomic, &needs));
}

FIXTURE_TEARDOWN(counter)
{
}

static void store(struct ptrtag_atomic *atomic, const void *p)
{
	ptrtag_snapshot seen = ptrtag_atomic_load(atomic);

	while (!ptrtag_atomic_swap(atomic, &seen, p))
		;
}

TEST_F(counter, counts_each_swap_and_wraps_at_its_width)
{
	unsigned int bits = ptrtag_atomic_counter_bits(&self->atomic);
	struct node *node = malloc(sizeof(*node)), *expected = NULL;

	EXPECT_GE(bits, variant->least_bits);
	EXPECT_TRUE(ptrtag_atomic_fits(&self->atomic, node));
	for (uint64_t swaps = 0; swaps < 5000; swaps++) {
		ptrtag_snapshot seen = ptrtag_atomic_load(&self->atomic);

		ASSERT_EQ(expected, ptrtag_atomic_ptr(seen));
		ASSERT_EQ(swaps & ptrtag_low_mask_(bits),
			  ptrtag_atomic_count(seen));
		expected = swaps % 3 ? node : NULL;
		store(&self->atomic, expected);
	}
	/* A wide counter would take too long, so it is put on its last count. */
	self->atomic.word = 0;
	self->atomic.wide_count = self->atomic.spare ? 0 : UINTPTR_MAX;
	store(&self->atomic, node);
	EXPECT_EQ(0, ptrtag_atomic_count(ptrtag_atomic_load(&self->atomic)));
	EXPECT_EQ(node, ptrtag_atomic_ptr(ptrtag_atomic_load(&self->atomic)));
	free(node);
}

TEST_F(counter, a_pointer_that_came_back_fools_no_swap)
{
	static struct node a, b;
	ptrtag_snapshot stale;

	store(&self->atomic, &a);
	stale = ptrtag_atomic_load(&self->atomic);
	store(&self->atomic, &b);
	store(&self->atomic, &a);
	EXPECT_FALSE(ptrtag_atomic_swap(&self->atomic, &stale, NULL));
	EXPECT_EQ(&a, ptrtag_atomic_ptr(stale));
	EXPECT_EQ(3, ptrtag_atomic_count(stale));
}

/* Takes the one node, and puts it back. That is right however narrow the counter. */
static void *visit(void *atomic)
{
	for (int turn = 0; turn < TURNS;) {
		ptrtag_snapshot seen = ptrtag_atomic_load(atomic);
		struct node *node = ptrtag_atomic_ptr(seen);

		if (!node || !ptrtag_atomic_swap(atomic, &seen, NULL)) {
			sched_yield();
			continue;
		}
		node->visits++;
		turn++;
		store(atomic, node);
	}
	return NULL;
}

TEST_F(counter, hands_memory_from_thread_to_thread)
{
	uint64_t mask =
		ptrtag_low_mask_(ptrtag_atomic_counter_bits(&self->atomic));
	pthread_t threads[THREADS];
	static struct node node;

	store(&self->atomic, &node);
	for_each(thread, threads) {
		ASSERT_EQ(0,
			  pthread_create(thread, NULL, visit, &self->atomic));
	}
	for_each(thread, threads)
		pthread_join(*thread, NULL);
	EXPECT_EQ(THREADS * TURNS, node.visits);
	EXPECT_EQ((2 * THREADS * TURNS + 1) & mask,
		  ptrtag_atomic_count(ptrtag_atomic_load(&self->atomic)));
}

TEST(needs_that_it_cannot_meet_are_refused)
{
	const struct ptrtag_needs refused[] = {
		{ .align = 8 },
		{ .tag_bits = PTRTAG_WORD_BITS + 1 },
		{ .tag_bits = 8, .align = 3 },
		{ .tag_bits = 8, .pool_bits = 20 }
	};
	struct ptrtag_atomic atomic;

	for_each(needs, refused) {
		EXPECT_EQ(-EINVAL, ptrtag_atomic_init(&atomic, needs));
	}
}

TEST_HARNESS_MAIN
