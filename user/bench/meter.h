/* SPDX-License-Identifier: MIT */
/* Measuring a stretch of code: hardware counters, and the best clock. */
#ifndef PTRTAG_BENCH_METER_H
#define PTRTAG_BENCH_METER_H

#include <sys/types.h>

#include "common/clock.h"
#include "common/error.h"
#include "pmu.h"

enum counter {
	CYCLES,
	INSTRUCTIONS,
	BRANCHES,
	BRANCH_MISSES,
	CACHE_MISSES,
	NR_COUNTERS
};

/* Only COUNTED comes with a number. */
enum count_status {
	MISSING, /* the event could not be opened */
	LOST, /* the pinned group was thrown off the PMU */
	MULTIPLEXED, /* it counted for a part of the time */
	COUNTED,
};

struct count {
	enum count_status status;
	double value;
};

struct sample {
	double real_ns;
	double cpu_ns; /* the task clock, or without perf the same as real_ns */
	struct count counts[NR_COUNTERS];
	double peak_bytes; /* of a variant in a process of its own; else 0 */
};

/* A group as the kernel reads it out. @nr is 0 if it was lost. */
struct group_reading {
	uint64_t nr, time_enabled, time_running;
	uint64_t values[NR_COUNTERS];
};

struct meter {
	pid_t pid;
	struct pmu pmu;
	int fds[NR_COUNTERS]; /* -1 if missing; CYCLES leads the group */
	int clock_fd; /* -1 for the plain clock */
	struct error shortfall; /* why counters are missing, or "" */
	struct group_reading group_before;
	uint64_t real_before, cpu_before;
};

extern const char *const counter_names[NR_COUNTERS];

/* @pid, or 0 for this process, is pinned to @cpu. There is always a clock. */
void meter_open(struct meter *meter, pid_t pid, int cpu);
void meter_close(struct meter *meter);

void meter_start(struct meter *meter);
struct sample meter_stop(struct meter *meter);

const char *meter_clock_name(const struct meter *meter);
const char *count_status_name(enum count_status status);

enum count_status judge_readings(const struct group_reading *before,
				 const struct group_reading *after);

#endif
