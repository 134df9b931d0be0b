// SPDX-License-Identifier: GPL-2.0
/* Loading and unloading under readers. For guests only. */
#include <kselftest_harness.h>
#include <pthread.h>
#include <stdatomic.h>

#include "lib/facts.h"
#include "support/host.h"

#define CYCLES 1000

static atomic_bool stop;
static atomic_uint right, wrong, gone;

static void *read_facts(void *unused)
{
	while (!stop) {
		for_each(fact, ptrtag_fact_table) {
			const char *text =
				fact->in_sysfs ? module_says(fact->name) : NULL;

			if (text && !*text)
				gone++;
			else if (text && !strcmp(text, expected(fact->name)))
				right++;
			else if (text)
				wrong++;
		}
		/* Lets the loader run too on a busy emulator. */
		usleep(200);
	}
	return unused;
}

FIXTURE(readers)
{
	pthread_t threads[2];
};

FIXTURE_SETUP(readers)
{
	for_each(thread, self->threads)
		ASSERT_EQ(0, pthread_create(thread, NULL, read_facts, NULL));
}

FIXTURE_TEARDOWN(readers)
{
	stop = true;
	for_each(thread, self->threads)
		pthread_join(*thread, NULL);
}

TEST_F_TIMEOUT(readers, see_the_truth_or_nothing_for_1000_cycles, 300)
{
	for (int cycle = 0; cycle < CYCLES; cycle++) {
		unsigned int seen = right;

		ASSERT_EQ(0, load_module("ptrtag"));
		/* Unload while a reader is at work. */
		while (right == seen && !wrong)
			sched_yield();
		ASSERT_EQ(0, unload_module("ptrtag"));
	}
	TH_LOG("%u reads found a value, and %u none", right + 0, gone + 0);
	EXPECT_EQ(0, wrong + 0);
	EXPECT_GT(gone + 0, 0);
}

TEST_HARNESS_MAIN
