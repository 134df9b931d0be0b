// SPDX-License-Identifier: MIT
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "lib/detect/os.h"
#include "meter.h"

#define PMU_TYPE_SHIFT \
	32 /* PERF_PMU_TYPE_SHIFT, which Linux 5.10's header lacks */

const char *const counter_names[NR_COUNTERS] = {
	"cycles", "instructions", "branches", "branch_misses", "cache_misses",
};

static const uint64_t counter_events[NR_COUNTERS] = {
	PERF_COUNT_HW_CPU_CYCLES,	   PERF_COUNT_HW_INSTRUCTIONS,
	PERF_COUNT_HW_BRANCH_INSTRUCTIONS, PERF_COUNT_HW_BRANCH_MISSES,
	PERF_COUNT_HW_CACHE_MISSES,
};

static int open_event(struct perf_event_attr attr, pid_t pid, int cpu,
		      int leader)
{
	attr.size = sizeof(attr);
	/* All that perf_event_paranoid=2 allows. */
	attr.exclude_kernel = 1;
	attr.exclude_hv = 1;
	return (int)syscall(SYS_perf_event_open, &attr, pid, cpu, leader,
			    PERF_FLAG_FD_CLOEXEC);
}

static int open_counter(enum counter counter, uint64_t pmu_type, pid_t pid,
			int cpu, int leader)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = pmu_type << PMU_TYPE_SHIFT | counter_events[counter],
		.read_format = PERF_FORMAT_GROUP |
			       PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		.pinned = leader < 0,
		.disabled = leader < 0,
	};

	return open_event(attr, pid, cpu, leader);
}

static void explain_no_counters(struct error *why, int error)
{
	char level[16] = "too high";

	switch (error) {
	case ENOENT:
	case ENODEV:
	case EOPNOTSUPP:
		set_error(why,
			  "this CPU shows no PMU, as in most virtual machines");
		break;
	case EACCES:
		ptrtag_os_read_line("/proc/sys/kernel/perf_event_paranoid",
				    level, sizeof(level));
		set_error(
			why,
			"perf is forbidden: kernel.perf_event_paranoid is %s; above 2, or under a security module, it takes privilege",
			level);
		break;
	case EPERM:
		set_error(
			why,
			"perf is forbidden by a seccomp filter or a security policy, as in most containers");
		break;
	case ENOSYS:
		set_error(why,
			  "perf is not in this kernel, or a sandbox hides it");
		break;
	default:
		set_error(why, "perf_event_open failed: %s", strerror(error));
	}
}

static void open_group(struct meter *meter, int cpu)
{
	unsigned int type = meter->pmu.type;
	int leader = open_counter(CYCLES, type, meter->pid, cpu, -1);

	/* Older kernels take no PMU type; they pick the PMU by the CPU. */
	if (leader < 0 && type) {
		type = 0;
		leader = open_counter(CYCLES, type, meter->pid, cpu, -1);
	}
	if (leader < 0) {
		explain_no_counters(&meter->shortfall, errno);
		return;
	}

	meter->fds[CYCLES] = leader;
	for (enum counter counter = CYCLES + 1; counter < NR_COUNTERS;
	     counter++) {
		meter->fds[counter] =
			open_counter(counter, type, meter->pid, cpu, leader);
		if (meter->fds[counter] < 0)
			set_error(
				&meter->shortfall,
				"the PMU lacks some of the events, or has too few counters");
	}
	ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
}

void meter_open(struct meter *meter, pid_t pid, int cpu)
{
	const struct perf_event_attr task_clock = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
	};

	*meter = (struct meter){ .pid = pid,
				 .pmu = find_core_pmu(PMU_DIRECTORY, cpu) };
	for_each(fd, meter->fds)
		*fd = -1;
	open_group(meter, cpu);
	/*
	 * The clock is opened outside the group of counters, so it still runs
	 * if they are lost.
	 */
	meter->clock_fd = open_event(task_clock, pid, -1, -1);
}

void meter_close(struct meter *meter)
{
	for_each(fd, meter->fds)
		if (*fd >= 0)
			close(*fd);
	if (meter->clock_fd >= 0)
		close(meter->clock_fd);
}

static uint64_t read_clock(const struct meter *meter)
{
	uint64_t ns;

	if (meter->clock_fd < 0 ||
	    read(meter->clock_fd, &ns, sizeof(ns)) != sizeof(ns))
		return 0;
	return ns;
}

/* A pinned group that lost its place reads as end-of-file. */
static struct group_reading read_group(const struct meter *meter)
{
	struct group_reading reading = { 0 };

	if (meter->fds[CYCLES] < 0 ||
	    read(meter->fds[CYCLES], &reading, sizeof(reading)) <= 0)
		reading.nr = 0;
	return reading;
}

enum count_status judge_readings(const struct group_reading *before,
				 const struct group_reading *after)
{
	uint64_t enabled = after->time_enabled - before->time_enabled;
	uint64_t running = after->time_running - before->time_running;

	if (!before->nr || !after->nr || !running)
		return LOST;
	return running == enabled ? COUNTED : MULTIPLEXED;
}

void meter_start(struct meter *meter)
{
	/* Enabling gives a lost group another chance. */
	if (meter->fds[CYCLES] >= 0)
		ioctl(meter->fds[CYCLES], PERF_EVENT_IOC_ENABLE, 0);
	meter->group_before = read_group(meter);
	meter->cpu_before = read_clock(meter);
	meter->real_before = monotonic_ns();
}

struct sample meter_stop(struct meter *meter)
{
	uint64_t real = monotonic_ns() - meter->real_before;
	uint64_t cpu_after = read_clock(meter);
	struct group_reading after = read_group(meter);
	enum count_status status = judge_readings(&meter->group_before, &after);
	struct sample sample = { .real_ns = (double)real,
				 .cpu_ns = (double)real };
	size_t slot = 0;

	if (meter->cpu_before && cpu_after)
		sample.cpu_ns = (double)(cpu_after - meter->cpu_before);
	for (enum counter counter = 0; counter < NR_COUNTERS; counter++) {
		if (meter->fds[counter] < 0)
			continue;
		sample.counts[counter].status = status;
		if (status == COUNTED)
			sample.counts[counter].value =
				(double)(after.values[slot] -
					 meter->group_before.values[slot]);
		slot++;
	}
	return sample;
}

const char *meter_clock_name(const struct meter *meter)
{
	return meter->clock_fd < 0 ? "plain clock" : "task clock";
}

const char *count_status_name(enum count_status status)
{
	static const char *const names[] = { "missing", "lost", "multiplexed",
					     "counted" };

	return names[status];
}
