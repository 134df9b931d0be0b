// SPDX-License-Identifier: GPL-2.0
/* ptrtag bench: what it measures with, and what it prints. No time is asserted. */
#include <fcntl.h>
#include <kselftest_harness.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "support/host.h"
#include "support/platforms.h"
#include "support/sandbox.h"
#include "support/spawn.h"
#include "support/truth.h"

#define QUICK "bench --rounds 6 tag/count-tag1-random-10k"
#define QUICKEST QUICK "/low-bits"

static size_t entries_named(json_t *array, const char *variant,
			    const char *suffix)
{
	size_t index, found = 0;
	char name[64];
	json_t *entry;

	snprintf(name, sizeof(name), "tag/count-tag1-random-10k/%s%s", variant,
		 suffix);
	json_array_foreach(array, index, entry)
		found += !strcmp(text_at(entry, "name"), name);
	return found;
}

static double real_at(const json_t *json, const char *key)
{
	return json_number_value(json_object_get(json, key));
}

TEST(json_is_google_benchmark_s_with_every_safe_scheme)
{
	json_t *json = json_of(RUN(.arguments = QUICK " --json"));
	json_t *entries = json_object_get(json, "benchmarks"), *entry;
	struct ptrtag_facts facts;
	size_t index;

	ptrtag_detect(&facts);
	EXPECT_EQ(6, entries_named(entries, "fat-pointer", ""));
	for (enum ptrtag_kind kind = 1; kind <= PTRTAG_MID_BITS; kind++) {
		bool safe = !strcmp("safe",
				    obstacle(&facts,
					     NEEDS(.tag_bits = 3, .align = 8),
					     kind));
		const char *name = ptrtag_kind_name(kind);

		EXPECT_EQ(6 * safe, entries_named(entries, name, ""));
		EXPECT_EQ(safe, entries_named(entries, name, "_median"));
		EXPECT_EQ(!safe, entries_named(json_object_get(json, "not_run"),
					       name, ""));
	}

	json_array_foreach(entries, index, entry) {
		EXPECT_STREQ("ns", text_at(entry, "time_unit"));
		EXPECT_GT(real_at(entry, "real_time"), 0);
		EXPECT_GT(real_at(entry, "cpu_time"), 0);
		EXPECT_EQ(!strcmp(text_at(entry, "counters"), "counted"),
			  json_object_get(entry, "cycles") != NULL);
		if (strcmp(text_at(entry, "run_type"), "aggregate") != 0)
			continue;
		EXPECT_GT(real_at(entry, "ratio_low"), 0);
		EXPECT_LE(real_at(entry, "ratio_low"), real_at(entry, "ratio"));
		EXPECT_LE(real_at(entry, "ratio"),
			  real_at(entry, "ratio_high"));
	}
}

TEST(takes_several_patterns_and_names_one_that_matches_nothing)
{
	EXPECT_TRUE(contains(RUN(.arguments = QUICKEST " int/xor-10k").out,
			     "int/xor-10k:"));
	EXPECT_TRUE(is_refusal(RUN(.arguments = QUICKEST " nothing"),
			       "no benchmark matches 'nothing'"));
	EXPECT_TRUE(
		contains(RUN(.arguments = QUICKEST " int/xor-10k/nothing").err,
			 "no variant matches 'int/xor-10k/nothing'"));
}

TEST(stays_within_the_allowed_cpus)
{
	int cpu = sched_getcpu();
	char arguments[96];
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	ASSERT_EQ(0, sched_setaffinity(0, sizeof(one), &one));
	EXPECT_EQ(cpu, real_at(json_object_get(json_of(RUN(.arguments = QUICKEST
							   " -J")),
					       "context"),
			       "pinned_cpu"));
	snprintf(arguments, sizeof(arguments), QUICKEST " --cpu %d", !cpu);
	EXPECT_TRUE(is_refusal(RUN(.arguments = arguments), "not allowed"));
}

static int perf_error;

static void refuse_perf(void)
{
	fail_call(SYS_perf_event_open, perf_error);
}

TEST(without_perf_it_says_why_and_uses_the_plain_clock)
{
	const struct {
		int error;
		const char *words;
	} cases[] = {
		{ EACCES, "perf_event_paranoid is" },
		{ EPERM, "forbidden by a seccomp filter" },
		{ ENOENT, "no PMU" },
	};

	for_each(refusal, cases) {
		struct outcome outcome;

		perf_error = refusal->error;
		outcome = RUN(.arguments = QUICKEST, .setup = refuse_perf);
		EXPECT_EQ(0, outcome.status);
		EXPECT_TRUE(contains(outcome.out, refusal->words));
		EXPECT_TRUE(contains(outcome.out, "plain clock"));
		EXPECT_EQ(NULL, strstr(outcome.out, "cycles"));
	}
}

static int terminal;

static void stderr_to_terminal(void)
{
	dup2(ioctl(terminal, TIOCGPTPEER, O_WRONLY | O_NOCTTY), STDERR_FILENO);
}

TEST(shows_progress_on_a_terminal_only)
{
	char seen[4096] = "";

	EXPECT_STREQ("", RUN(.arguments = QUICKEST).err);
	terminal = posix_openpt(O_RDWR | O_NOCTTY);
	if (terminal < 0 || unlockpt(terminal))
		SKIP(return, "this host has no pseudo-terminals");
	RUN(.arguments = QUICKEST, .setup = stderr_to_terminal);
	ASSERT_GT(read(terminal, seen, sizeof(seen) - 1), 0);
	EXPECT_TRUE(contains(seen,
			     "[1/1] tag/count-tag1-random-10k, round 1 of 6"));
}

/* A variant whose result differs from the baseline's makes the command fail. */
TEST(every_kind_of_workload_agrees_with_its_baseline)
{
	const char *const patterns[] = { "tag/untag-random-10k",
					 "tag/chase-10k", "int/xor-10k",
					 "double/sum-10k" };

	for_each(pattern, patterns) {
		struct outcome outcome = RUN(.arguments = "bench --rounds 6",
					     .last_argument = *pattern);

		EXPECT_EQ(0, outcome.status) TH_LOG("%s", outcome.err);
	}
}

TEST(a_chart_replaces_its_file_or_is_refused_at_once)
{
	char path[] = "/tmp/ptrtag-chart-XXXXXX", start[5] = "";
	struct stat status;

	close(mkstemp(path));
	EXPECT_EQ(0, RUN(.arguments = QUICKEST " --svg", .last_argument = path)
			     .status);
	EXPECT_EQ(4, read(open(path, O_RDONLY), start, 4));
	EXPECT_STREQ("<svg", start);
	ASSERT_EQ(0, stat(path, &status));
	EXPECT_EQ(0600, status.st_mode & 0777);
	unlink(path);
	EXPECT_TRUE(is_refusal(RUN(.arguments = QUICKEST
				   " --svg /nonexistent/a.svg"),
			       "cannot write /nonexistent/a.svg"));
}

static void little_memory(void)
{
	const struct rlimit limit = { 64 << 20, 64 << 20 };

	setrlimit(RLIMIT_AS, &limit);
}

TEST(a_workload_too_large_for_memory_is_named_and_not_run)
{
	EXPECT_TRUE(contains(RUN(.arguments = "bench double/sum-32m",
				 .setup = little_memory)
				     .out,
			     "not run: its inputs need more memory"));
}

TEST(so_is_one_too_large_for_its_cgroup)
{
	struct outcome outcome;

	if (!expected("arch"))
		SKIP(return, "this host is not one of the test guests");
	if (access("/sys/fs/cgroup", F_OK))
		SKIP(return, "this kernel has no cgroups");
	outcome = RUN(.arguments = QUICKEST " pool/list-1m tag/chase-10m",
		      .setup = enter_a_small_cgroup);
	EXPECT_EQ(0, outcome.status);
	EXPECT_TRUE(contains(outcome.out, "baseline"));
	EXPECT_TRUE(contains(strstr(outcome.out, "chase-10m") ?: "",
			     "not run: its inputs need more memory"));
}

/* Ctrl-C, as soon as the progress line shows the second workload. */
static void interrupt_the_second_workload(void)
{
	char seen[1 << 12] = "";

	stderr_to_terminal();
	if (fork())
		return;
	for (size_t n = 0; !strstr(seen, "[2/");) {
		ssize_t got = read(terminal, seen + n, sizeof(seen) - 1 - n);

		if (got <= 0)
			_exit(1);
		n += (size_t)got;
	}
	_exit(kill(getppid(), SIGINT));
}

static void with_ctrl_c(void)
{
	signal(SIGINT, SIG_DFL);
	interrupt_the_second_workload();
}

TEST(ctrl_c_keeps_the_results_so_far)
{
	struct outcome outcome;
	json_t *json;

	terminal = posix_openpt(O_RDWR | O_NOCTTY);
	if (terminal < 0 || unlockpt(terminal))
		SKIP(return, "this host has no pseudo-terminals");
	outcome = RUN(.arguments = QUICKEST " tag/*-10k --json",
		      .setup = with_ctrl_c);
	json = json_of(outcome);
	EXPECT_EQ(128 + SIGINT, outcome.status);
	EXPECT_STREQ("true",
		     text_at(json_object_get(json, "context"), "interrupted"));
	EXPECT_LE(1, entries_named(json_object_get(json, "benchmarks"),
				   "fat-pointer", "_median"));
}

#ifdef __x86_64__

TEST(each_abi_runs_exactly_where_the_kernel_runs_it)
{
	json_t *json =
		json_of(RUN(.arguments = "bench -J --rounds 6 abi/list-100k"));
	double peaks[3] = { 0 };
	size_t index;
	json_t *entry;

	json_array_foreach(json_object_get(json, "benchmarks"), index, entry) {
		const char *abi = strrchr(text_at(entry, "run_name"), '/') + 1;

		peaks[!strcmp(abi, "x32") + 2 * !strcmp(abi, "i386")] =
			real_at(entry, "peak_bytes");
	}
	EXPECT_EQ(feature_works("x32"), peaks[1] > 0);
	EXPECT_EQ(feature_works("ia32"), peaks[2] > 0);
	EXPECT_EQ(!peaks[1] + !peaks[2],
		  (int)json_array_size(json_object_get(json, "not_run")));
	/* A cell is a pointer and 32 bits: 16 bytes, or 8. */
	EXPECT_TRUE(peaks[0] >= 1600000);
	EXPECT_TRUE(!peaks[1] || peaks[1] >= 800000);
}

#endif

TEST(patterns_pick_workloads)
{
	EXPECT_TRUE(contains(RUN(.arguments = "bench --list tag").out,
			     "tag/count-tag1-random-1m"));
	EXPECT_TRUE(contains(RUN(.arguments = "bench --list count").out,
			     "tag/count-tag1-random-10k"));
	EXPECT_EQ(NULL, strstr(RUN(.arguments = "bench --list tag/*-10k").out,
			       "-1m"));
}

TEST_HARNESS_MAIN
