// SPDX-License-Identifier: GPL-2.0
/* Pools that share a range. It also runs under ThreadSanitizer. */
#include <kselftest_harness.h>
#include <pthread.h>
#include <stdatomic.h>

#include "support/pools.h"

#define THREADS 4
#define TURNS 20000

static struct ptrtag_pool first;
static _Atomic uint32_t mailboxes[64];
static atomic_uint faults;

static int by_address(const void *a, const void *b)
{
	return (*(uint32_t *)a > *(uint32_t *)b) -
	       (*(uint32_t *)a < *(uint32_t *)b);
}

static uint32_t taken[MIB / 16];
static atomic_size_t nr_taken;

static void *fill(void *unused)
{
	struct ptrtag_pool pool;

	faults += ptrtag_pool_share(&pool, &first) != 0;
	for (ptrtag_ref ref; (ref = ptrtag_ref_alloc(&pool, 16)).bits;)
		taken[nr_taken++] = ref.bits;
	ptrtag_pool_destroy(&pool);
	return unused;
}

/* Sends objects to whichever thread comes next, and frees those that it gets. */
static void *trade(void *number)
{
	struct ptrtag_pool pool;

	faults += ptrtag_pool_share(&pool, &first) != 0;
	for (uint32_t turn = 0; turn < TURNS; turn++) {
		ptrtag_ref ref = ptrtag_ref_alloc(&pool, 24);
		uint32_t *object = ptrtag_decompress(pool.space, ref);

		if (!object)
			abort();
		object[0] = object[5] = ref.bits;
		ref.bits = atomic_exchange(
			&mailboxes[(turn + (uintptr_t)number) % 64], ref.bits);
		object = ptrtag_decompress(pool.space, ref);
		faults += object &&
			  (object[0] != ref.bits || object[5] != ref.bits);
		ptrtag_ref_free(&pool, ref, 24);
		if (turn % 5000 == 0) {
			ptrtag_pool_flush(&pool);
			ptrtag_pool_trim(&pool);
		}
	}
	ptrtag_pool_destroy(&pool);
	return NULL;
}

static void run_threads(void *(*work)(void *))
{
	pthread_t threads[THREADS];

	for (uintptr_t i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, work, (void *)i))
			abort();
	for_each(thread, threads)
		pthread_join(*thread, NULL);
}

TEST(pools_tile_their_range_without_gaps_or_overlap)
{
	for (int resident = 0; resident < 2; resident++) {
		size_t page = (size_t)sysconf(_SC_PAGESIZE);

		nr_taken = 0;
		ASSERT_EQ(0, ptrtag_pool_init(&first,
					      OPTIONS(.size = MIB,
						      .granularity = 16,
						      .prefault = resident)));
		run_threads(fill);
		ASSERT_EQ((MIB - page) / 16, nr_taken + 0);
		qsort(taken, nr_taken, sizeof(*taken), by_address);
		for (size_t i = 0; i < nr_taken; i++) {
			ASSERT_EQ(page / 16 + i, taken[i]);
		}
		ptrtag_pool_destroy(&first);
	}
	EXPECT_EQ(0, faults + 0);
}

TEST(any_thread_frees_any_object_into_its_own_pool)
{
	ASSERT_EQ(0, ptrtag_pool_init(&first, OPTIONS(.size = 16 * MIB)));
	run_threads(trade);
	/* These outlive the pools that made them, and are still whole. */
	for_each(mailbox, mailboxes) {
		ptrtag_ref ref = { *mailbox };

		EXPECT_EQ(ref.bits,
			  *(uint32_t *)ptrtag_ref_ptr(first.space, ref));
	}
	EXPECT_EQ(0, faults + 0);
}

static atomic_bool is_over;

static void *grow_and_shrink(void *unused)
{
	struct ptrtag_pool pool;

	faults += ptrtag_pool_share(&pool, &first) != 0;
	while (!is_over) {
		ptrtag_pool_free(&pool, ptrtag_pool_alloc(&pool, 2 * MIB),
				 2 * MIB);
		ptrtag_pool_trim(&pool);
	}
	ptrtag_pool_destroy(&pool);
	return unused;
}

TEST(a_child_allocates_whatever_another_thread_was_doing)
{
	pthread_t thread;
	int status;

	ASSERT_EQ(0, ptrtag_pool_init(&first, OPTIONS(.size = 64 * MIB)));
	ASSERT_EQ(0, pthread_create(&thread, NULL, grow_and_shrink, NULL));
	for (int i = 0; i < 20; i++) {
		usleep(200);
		if (!fork()) {
			alarm(10);
			_exit(!ptrtag_pool_alloc(&first, 2 * MIB));
		}
		wait(&status);
		ASSERT_EQ(0, status);
	}
	is_over = true;
	pthread_join(thread, NULL);
}

TEST(a_consumer_refills_the_producer_and_a_flush_gives_the_rest)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE), made = 0;
	struct ptrtag_pool consumer;

	ASSERT_EQ(0, ptrtag_pool_init(&first, OPTIONS(.size = MIB)));
	ASSERT_EQ(0, ptrtag_pool_share(&consumer, &first));
	for (size_t i = 0; i < 4 * MIB / 64; i++) {
		void *p = ptrtag_pool_alloc(&first, 64);

		ASSERT_NE(NULL, p);
		ptrtag_pool_free(&consumer, p, 64);
	}
	ptrtag_pool_flush(&consumer);
	while (ptrtag_pool_alloc(&first, 64))
		made++;
	EXPECT_EQ((MIB - page) / 64, made);
	ptrtag_pool_reset(&first);

	/* A reset empties every pool's lists, or both would hand this out. */
	ptrtag_pool_free(&consumer, ptrtag_pool_alloc(&first, 64), 64);
	ptrtag_pool_reset(&first);
	for (void *mine = ptrtag_pool_alloc(&consumer, 64), *p;
	     (p = ptrtag_pool_alloc(&first, 64));) {
		ASSERT_NE(mine, p);
	}
}

TEST_HARNESS_MAIN
