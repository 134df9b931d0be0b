// SPDX-License-Identifier: GPL-2.0
/* In any sandbox, a report grants no more than the library does to a fresh process. */
#include <fcntl.h>
#include <kselftest_harness.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "lib/util.h"
#include "support/host.h"
#include "support/sandbox.h"
#include "support/spawn.h"

#define NO_NAMESPACE 77

static int error;

static void fail_the_control(void)
{
	/* Not the calls that set up a thread on x86: theirs lack this bit. */
#ifdef SYS_arch_prctl
	fail_call_with_bits(NR_TAG_CONTROL, 0, 0x4000, error);
#else
	fail_call(NR_TAG_CONTROL, error);
#endif
}

static void fail_the_width_probe(void)
{
	fail_call_with_bits(NR_MMAP, 3, MAP_NORESERVE, error);
}

static void fail_both(void)
{
	fail_the_width_probe();
	fail_the_control();
}

static void as_gvisor(void)
{
	fake_prctl(PR_GET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE);
}

static void without_proc_and_sys(void)
{
	if (!hide_directory("/sys") || !hide_directory("/proc"))
		_exit(NO_NAMESPACE);
	fail_the_control();
}

static const char *probe_and_hold(struct __test_metadata *_metadata,
				  void (*sandbox)(void))
{
	static char report[4096];
	struct outcome outcome =
		RUN(.arguments = "probe --json", .setup = sandbox);

	if (outcome.status == NO_NAMESPACE)
		return NULL;
	snprintf(report, sizeof(report), "%s", outcome.out);
	outcome = RUN("hold-report", .input = report, .setup = sandbox);
	EXPECT_EQ(0, outcome.status)
	TH_LOG("errno %d: %s%s", error, outcome.out, report);
	return report;
}

#define HOLD(sandbox) probe_and_hold(_metadata, sandbox)

TEST(with_no_sandbox)
{
	HOLD(NULL);
}

TEST(when_calls_fail)
{
	const int errors[] = { EPERM, ENOSYS, EINVAL, ENOMEM, 0 };

	for_each(each, errors) {
		error = *each;
		HOLD(fail_the_control);
		HOLD(fail_the_width_probe);
		HOLD(fail_both);
	}
}

TEST(when_tags_always_seem_enabled)
{
	HOLD(as_gvisor);
}

TEST(when_the_module_is_hidden_too)
{
	error = EPERM;
	if (!HOLD(without_proc_and_sys))
		SKIP(return, "no privilege to make a mount namespace");
}

#ifdef __aarch64__

static void with_a_tagged_heap(void)
{
	setenv("GLIBC_TUNABLES", "glibc.mem.tagging=1", 1);
}

/* The report is of a process without the tunable, as a collector's is. */
TEST(when_glibc_tags_the_heap)
{
	char *report = strdup(RUN(.arguments = "probe --json").out);

	if (!expected("extra") || !strstr(expected("extra"), "tagged-heap"))
		SKIP(free(report); return, "only where glibc can tag its heap");
	EXPECT_EQ(0, RUN("hold-report", "no-promise", .input = report,
			 .setup = with_a_tagged_heap)
			     .status);
	free(report);
}

static void as_android(void)
{
	mkdir("/system", 0755);
	if (!hide_directory("/system") || mkdir("/system/bin", 0755))
		abort();
	close(creat("/system/bin/linker64", 0755));
}

TEST(on_android_the_top_byte_is_taken_even_against_a_promise)
{
	const struct ptrtag_needs needs = { .tag_bits = 8,
					    .untagged_heap = true };

	if (!expected("arch"))
		SKIP(return, "this host is not one of the test guests");
	EXPECT_TRUE(contains(HOLD(as_android),
			     "\"heap_tags_in_use\": \"0xff00000000000000\""));
	EXPECT_EQ(0, ptrtag_verify(PTRTAG_HIGH_BYTE, &needs));
	as_android();
	EXPECT_EQ(-ERANGE, ptrtag_verify(PTRTAG_HIGH_BYTE, &needs));
}

#endif

TEST_HARNESS_MAIN
