// SPDX-License-Identifier: GPL-2.0
/* Real hardware counters, and a real loss of the pinned group. */
#include <kselftest_harness.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "bench/meter.h"
#include "bench/pin.h"
#include "support/host.h"
#include "support/spawn.h"

#define BENCH "bench --rounds 6 tag/count-tag1-random-10k/low-bits"

FIXTURE(pmu)
{
	struct meter meter;
	int cpu;
	int hogs[64];
	size_t nr_hogs;
};

FIXTURE_SETUP(pmu)
{
	struct error error;

	self->cpu = ANY_CPU;
	ASSERT_TRUE(pin_to_cpu(&self->cpu, &error));
	meter_open(&self->meter, 0, self->cpu);
	if (self->meter.fds[INSTRUCTIONS] < 0 && !expected("arch")) {
		TH_LOG("%s", self->meter.shortfall.text);
		SKIP(return, "this host gives no hardware counters");
	}
	ASSERT_GE(self->meter.fds[INSTRUCTIONS], 0);
}

FIXTURE_TEARDOWN(pmu)
{
}

static struct sample spin(struct meter *meter, long turns)
{
	meter_start(meter);
	while (turns--)
		__asm__ volatile("" : "+r"(turns));
	return meter_stop(meter);
}

/* Events for the whole CPU outrank a task's, even its pinned ones. */
static bool take_every_counter(FIXTURE_DATA(pmu) * self)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.pinned = 1,
	};

	for_each(hog, self->hogs) {
		*hog = (int)syscall(SYS_perf_event_open, &attr, -1, self->cpu,
				    -1, 0);
		if (*hog < 0)
			return false;
		self->nr_hogs++;
	}
	return true;
}

TEST_F(pmu, counts_the_instructions_that_ran)
{
	struct sample small = spin(&self->meter, 1000000);
	struct sample large = spin(&self->meter, 3000000);
	double each = (large.counts[INSTRUCTIONS].value -
		       small.counts[INSTRUCTIONS].value) /
		      2e6;

	ASSERT_EQ(COUNTED, large.counts[INSTRUCTIONS].status);
	ASSERT_EQ(COUNTED, large.counts[CYCLES].status);
	/* A decrement and a branch, and perhaps a compare and a move. */
	EXPECT_TRUE(each > 1.9 && each < 4.1) TH_LOG("%f for each turn", each);
	EXPECT_TRUE(large.counts[CYCLES].value > 0);
	for (enum counter counter = 0; counter < NR_COUNTERS; counter++)
		EXPECT_EQ(self->meter.fds[counter] < 0,
			  large.counts[counter].status == MISSING);
}

TEST_F(pmu, a_lost_group_gives_no_number_and_comes_back)
{
	if (!take_every_counter(self) && !expected("arch"))
		SKIP(return, "no privilege to count on a whole CPU");
	EXPECT_EQ(LOST, spin(&self->meter, 100000).counts[CYCLES].status);
	while (self->nr_hogs)
		close(self->hogs[--self->nr_hogs]);
	EXPECT_EQ(COUNTED, spin(&self->meter, 100000).counts[CYCLES].status);
}

static json_t *last_entry(void)
{
	json_t *entries = json_object_get(
		json_of(RUN(.arguments = BENCH " -J")), "benchmarks");

	return json_array_get(entries, json_array_size(entries) - 1);
}

TEST_F(pmu, the_command_shows_what_was_counted_and_nothing_else)
{
	json_t *entry = last_entry();
	double each =
		json_number_value(json_object_get(entry, "instructions")) /
		10000;

	EXPECT_TRUE(each > 1 && each < 12) TH_LOG("%f for each word", each);
	EXPECT_EQ(self->meter.fds[BRANCHES] >= 0,
		  json_object_get(entry, "branches") != NULL);

	if (!take_every_counter(self) && !expected("arch"))
		SKIP(return, "no privilege to count on a whole CPU");
	entry = last_entry();
	EXPECT_STREQ("lost", text_at(entry, "counters"));
	EXPECT_STREQ("(missing)", text_at(entry, "cycles"));
	EXPECT_TRUE(contains(RUN(.arguments = BENCH).out, "    lost     lost"));
}

TEST_HARNESS_MAIN
