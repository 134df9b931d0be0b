// SPDX-License-Identifier: GPL-2.0
/* The harness's own logic, on made-up readings and variants. */
#include <kselftest_harness.h>
#include <sched.h>
#include <sys/stat.h>

#include "bench/pin.h"
#include "bench/trial.h"
#include "support/sandbox.h"

TEST(the_interval_has_the_sign_test_s_ranks)
{
	const struct {
		size_t n, rank;
	} table[] = { { 6, 1 },	 { 8, 1 },    { 9, 2 },
		      { 21, 6 }, { 100, 40 }, { 1000, 469 } };
	static double values[MAX_ROUNDS];

	for_each(row, table) {
		struct estimate estimate;

		for (size_t i = 0; i < row->n; i++)
			values[i] = (double)(row->n - i);
		estimate = estimate_median(values, row->n);
		EXPECT_EQ(row->n + 1, (size_t)(2 * estimate.median));
		EXPECT_EQ(row->rank, (size_t)estimate.low);
		EXPECT_EQ(row->n + 1 - row->rank, (size_t)estimate.high);
	}
}

TEST(a_verdict_needs_the_whole_interval)
{
	EXPECT_STREQ("faster",
		     ratio_verdict((struct estimate){ 0.9, 0.8, 0.95 }));
	EXPECT_STREQ("slower",
		     ratio_verdict((struct estimate){ 1.1, 1.05, 1.2 }));
	EXPECT_STREQ("no difference",
		     ratio_verdict((struct estimate){ 0.8, 0.5, 1.1 }));
	EXPECT_STREQ("no difference",
		     ratio_verdict((struct estimate){ 1.01, 1.005, 1.015 }));
}

TEST(a_partial_count_is_no_count)
{
	const struct group_reading before = { 1, 1000, 900, { 0 } },
				   lost = { 0 };
	const struct group_reading full = { 1, 1300, 1200, { 0 } };
	const struct group_reading part = { 1, 1300, 1000, { 0 } };
	const struct group_reading never = { 1, 1300, 900, { 0 } };

	EXPECT_EQ(COUNTED, judge_readings(&before, &full));
	EXPECT_EQ(MULTIPLEXED, judge_readings(&before, &part));
	EXPECT_EQ(LOST, judge_readings(&before, &never));
	EXPECT_EQ(LOST, judge_readings(&before, &lost));
	EXPECT_EQ(LOST, judge_readings(&lost, &full));
}

TEST(a_hybrid_core_gets_its_own_pmu)
{
	const char *const files[][2] = {
		{ "cpu_core/cpus", "0-3,8\n" },	   { "cpu_core/type", "4\n" },
		{ "cpu_atom/cpus", "4-7,9-11\n" }, { "cpu_atom/type", "10\n" },
		{ "uncore_0/cpumask", "0,12\n" },  { "uncore_0/type", "20\n" },
	};
	char root[] = "/tmp/ptrtag-pmus-XXXXXX";

	ASSERT_NE(NULL, mkdtemp(root));
	ASSERT_EQ(0, chdir(root));
	for_each(file, files) {
		mkdir(strndupa((*file)[0], 8), 0700);
		write_file((*file)[0], (*file)[1]);
	}

	EXPECT_EQ(4, find_core_pmu(root, 0).type);
	EXPECT_EQ(4, find_core_pmu(root, 8).type);
	EXPECT_EQ(10, find_core_pmu(root, 7).type);
	EXPECT_EQ(10, find_core_pmu(root, 10).type);
	EXPECT_EQ(0, find_core_pmu(root, 12).type);

	for_each(file, files) {
		unlink((*file)[0]);
		rmdir(strndupa((*file)[0], 8));
	}
	rmdir(root);
}

TEST(pinning_leaves_one_cpu)
{
	struct error error;
	int cpu = ANY_CPU;
	cpu_set_t set;

	ASSERT_TRUE(pin_to_cpu(&cpu, &error));
	ASSERT_EQ(0, sched_getaffinity(0, sizeof(set), &set));
	EXPECT_EQ(1, CPU_COUNT(&set));
	EXPECT_TRUE(CPU_ISSET(cpu, &set));
}

static const void *last_input;
static unsigned int switches;

static uint64_t echo(const void *input)
{
	switches += input != last_input;
	last_input = input;
	return *(const uint64_t *)input;
}

static bool run_two(uint64_t a, uint64_t b, struct error *error)
{
	struct trial trial = { .name = "test/echo", .rounds = 10 };
	struct meter meter;
	bool ok;

	trial_add(&trial, "first", echo, &a);
	trial_add(&trial, "second", echo, &b);
	meter_open(&meter, 0, sched_getcpu());
	ok = trial_run(&trial, &meter, NULL, error);
	meter_close(&meter);
	trial_free(&trial);
	return ok;
}

TEST(variants_are_interleaved)
{
	struct error error;

	ASSERT_TRUE(run_two(7, 7, &error));
	EXPECT_GE(switches, 10);
}

TEST(results_that_differ_stop_the_run)
{
	struct error error;

	ASSERT_FALSE(run_two(7, 8, &error));
	EXPECT_STREQ("test/echo: second gave 0x8, but first gave 0x7",
		     error.text);
}

TEST_HARNESS_MAIN
