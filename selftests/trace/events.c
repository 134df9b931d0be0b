// SPDX-License-Identifier: GPL-2.0
/* Real programs do each thing, and `ptrtag trace` must show exactly that. */
#include <fcntl.h>
#include <kselftest_harness.h>
#include <linux/bpf.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "lib/util.h"
#include "support/act.h"
#include "support/sandbox.h"

static json_t *events, *summary;

static void parse_lines(char *text)
{
	events = json_array();
	for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
		json_array_append_new(events,
				      json_loads(line, 0, NULL) ?: json_null());
	summary = json_incref(
		json_array_get(events, json_array_size(events) - 1));
	json_array_remove(events, json_array_size(events) - 1);
}

static int trace(const char *arguments)
{
	struct outcome outcome = RUN(.arguments = arguments);

	fputs(outcome.err, stderr);
	parse_lines(outcome.out);
	return outcome.status;
}

#define AT(i, key) text_at(json_array_get(events, i), key)
#define NUMBER(json, key) json_integer_value(json_object_get(json, key))
#define EXPECT_EVENTS(n)                                            \
	do {                                                        \
		ASSERT_STREQ("summary", text_at(summary, "event")); \
		EXPECT_STREQ("0", text_at(summary, "lost"));        \
		EXPECT_EQ(n, NUMBER(summary, "seen"));              \
		ASSERT_EQ(n, json_array_size(events));              \
	} while (0)

static uint64_t pages_at(size_t i, const char *key, uint64_t from)
{
	return (strtoull(AT(i, key), NULL, 0) - from) / (uint64_t)getpagesize();
}

static bool any_program_is_loaded(void)
{
	union bpf_attr attributes = { 0 };

	/* The kernel frees them after a grace period. */
	for (int i = 0; i < 300; i++, usleep(100000))
		if (syscall(SYS_bpf, BPF_PROG_GET_NEXT_ID, &attributes, 12))
			return errno != ENOENT;
	return true;
}

TEST(mappings_in_threads_and_children)
{
	static const struct {
		const char *call;
		uint64_t at, pages;
	} mapped[] = { { "mmap", 0, 1 },
		       { "mremap", 10, 2 },
		       { "shmat", 32, 3 },
		       { "mmap", 40, 1 } };

	NEED_GUEST(guest_maps_high(),
		   "this host has no addresses above the window");
	EXPECT_EQ(
		7,
		trace("trace -J " ACT
		      " high_mmap high_mremap high_shmat in_thread hostile_name straddle in_orphan exit_7"));
	EXPECT_EVENTS(6);
	for (size_t i = 0; i < ARRAY_SIZE(mapped); i++) {
		EXPECT_STREQ("high_mapping", AT(i, "event"));
		EXPECT_STREQ("act", AT(i, "command"));
		EXPECT_STREQ(mapped[i].call, AT(i, "call"));
		EXPECT_EQ(mapped[i].at, pages_at(i, "address", HIGH_ADDRESS));
		EXPECT_EQ(mapped[i].pages, pages_at(i, "length", 0));
	}
	EXPECT_STREQ(AT(0, "pid"), AT(3, "pid"));
	EXPECT_STRNE(AT(0, "tid"), AT(3, "tid"));
	EXPECT_STREQ("true", AT(4, "no_access"));
	EXPECT_STREQ("\\x1b[2J\"\\x0a\\xff", AT(4, "command"));
	EXPECT_STRNE(AT(0, "pid"), AT(5, "pid"));
	EXPECT_EQ(50, pages_at(5, "address", HIGH_ADDRESS));
}

TEST(only_a_tagged_crash_is_shown_and_as_text)
{
	struct outcome outcome;

	NEED_ANY_GUEST();
	outcome =
		RUN(.arguments =
			    "trace -- " ACT
			    " ordinary ordinary_crashes hostile_name tagged_crash");
	EXPECT_EQ(0, outcome.status);
	EXPECT_TRUE(contains(outcome.out, "\\x1b[2J\"\\x0a\\xff fault "));
	EXPECT_TRUE(contains(outcome.out, guest_has("tbi") ? "above_window 0x" :
							     "non_canonical"));
	EXPECT_TRUE(
		contains(outcome.out, "\nEvents: 1 seen, 0 lost; fault 1.\n"));
}

TEST(a_heap_tag_or_a_signature_is_no_address_above_the_window)
{
	NEED_GUEST(guest_has("tbi"), "this host does not ignore the top byte");
	EXPECT_EQ(0,
		  trace("trace -J " ACT
			" crashes_on_a_tagged_heap jump_to_a_signed_pointer"));
	EXPECT_EVENTS(1);
	EXPECT_STREQ(guest_has("pac") ? "signature" : "above_window",
		     AT(0, "cause"));
}

TEST(tagging)
{
	bool mte = guest_has("mte");
	const json_t *features;

	NEED_GUEST(
		guest_has("lam") || guest_has("tagged_addr_abi"),
		"this host has no LAM, tagged-address ABI or pointer masking");
	EXPECT_EQ(0, trace(mte ? "trace -J " ACT
				 " tagging_on mte_on tag_check_crash" :
				 "trace -J " ACT " tagging_on"));
	EXPECT_EVENTS(mte ? 3 : 1);
	features = json_object_get(json_array_get(events, 0), "features");
	EXPECT_EQ(1, json_array_size(features));
	EXPECT_STREQ(guest_has("lam") ? "lam" : "tagged_addr_abi",
		     json_string_value(json_array_get(features, 0)));
	if (mte) {
		EXPECT_TRUE(contains(AT(1, "features"), "mte"));
		EXPECT_STREQ("tag_check", AT(2, "cause"));
	}
}

TEST(x32_program)
{
	NEED_GUEST(guest_has("x32"), "this host does not run x32");
	EXPECT_EQ(0, trace("trace -J " ACT " i386/act x32/act ordinary"));
	EXPECT_EVENTS(1);
	EXPECT_STREQ("x32_exec", AT(0, "event"));
	EXPECT_STREQ("x32/act", AT(0, "path"));
}

TEST(x32_calls)
{
	NEED_GUEST(!guest_has("tbi"), "this host does not run x32");
	EXPECT_EQ(0, trace("trace -J --x32-calls " ACT " x32_calls"));
	EXPECT_EVENTS(2);
	EXPECT_STREQ("39", AT(0, "number"));
	EXPECT_STREQ(guest_has("x32") ? AT(0, "pid") : "-38", AT(0, "result"));
	EXPECT_STREQ("231", AT(1, "number"));
	for (size_t i = 0; i < 2; i++) {
		EXPECT_STREQ(guest_has("x32") ? "true" : "false",
			     AT(i, "accepted"));
	}
}

TEST(seen_plus_lost_is_sent)
{
	NEED_GUEST(guest_maps_high(),
		   "this host has no addresses above the window");
	EXPECT_EQ(0, trace("trace -J --buffer 16 " ACT
			   " stop_parent flood wake_parent flood"));
	EXPECT_GT(NUMBER(summary, "lost"), 0);
	EXPECT_EQ(2 * FLOOD, (json_int_t)json_array_size(events) +
				     NUMBER(summary, "lost"));
}

static FILE *start_tracer(const char *arguments, pid_t *pid)
{
	char command[128], line[128] = "";
	FILE *tracer;

	snprintf(command, sizeof(command),
		 "echo $$; exec native/ptrtag trace -J %s 2>&1", arguments);
	tracer = popen(command, "r"); // NOLINT(cert-env33-c): a fixed command
	if (!fgets(line, sizeof(line), tracer))
		abort();
	*pid = (pid_t)strtol(line, NULL, 10);
	if (!fgets(line, sizeof(line), tracer) || !contains(line, "tracing"))
		abort();
	return tracer;
}

static int end_tracer(FILE *tracer)
{
	static char text[4096];

	text[fread(text, 1, sizeof(text) - 1, tracer)] = '\0';
	parse_lines(text);
	return pclose(tracer);
}

TEST(one_process_and_everything)
{
	pid_t watched, one_pid, all_pid;
	char arguments[32];
	FILE *one, *all;

	NEED_ANY_GUEST();
	watched =
		start_stopped((char *[]){ ACT, "stop", "tagged_crash", NULL });
	snprintf(arguments, sizeof(arguments), "-p %d", watched);
	one = start_tracer(arguments, &one_pid);
	all = start_tracer("", &all_pid);
	ASSERT_EQ(0, RUN(.program = "act", .arguments = "tagged_crash").status);
	kill(watched, SIGCONT);

	EXPECT_EQ(0, end_tracer(one));
	EXPECT_EVENTS(1);
	kill(all_pid, SIGINT);
	EXPECT_EQ(0, end_tracer(all));
	EXPECT_EVENTS(2);
}

TEST(nothing_outlives_a_kill)
{
	union bpf_attr attributes = { 0 };
	FILE *tracer;
	pid_t pid;

	NEED_ANY_GUEST();
	tracer = start_tracer("", &pid);
	EXPECT_EQ(0, syscall(SYS_bpf, BPF_PROG_GET_NEXT_ID, &attributes, 12));
	kill(pid, SIGKILL);
	pclose(tracer);
	EXPECT_FALSE(any_program_is_loaded());
}

static off_t size_of(const char *path)
{
	struct stat status;

	return stat(path, &status) ? -1 : status.st_size;
}

TEST(a_command_that_is_not_there_costs_no_earlier_log)
{
	struct outcome outcome;

	NEED_ANY_GUEST();
	close(creat("/tmp/kept", 0600));
	write_file("/tmp/kept", "earlier events\n");
	outcome = RUN(.arguments =
			      "trace --output /tmp/kept -- /no/such/program");
	EXPECT_EQ(127, outcome.status);
	EXPECT_TRUE(contains(outcome.err,
			     "cannot run /no/such/program: No such file"));
	EXPECT_EQ(strlen("earlier events\n"), size_of("/tmp/kept"));
	RUN(.arguments = "trace --output /tmp/never -- /no/such/program");
	EXPECT_EQ(-1, size_of("/tmp/never"));
	EXPECT_TRUE(is_refusal(
		RUN(.arguments = "trace --output /tmp/kept -- cat /tmp/kept"),
		"which is an input"));

	write_file("/tmp/kept",
		   "earlier events, and longer than the summary\n");
	EXPECT_EQ(0,
		  RUN(.arguments = "trace --output /tmp/kept -- true").status);
	EXPECT_EQ(strlen("Events: 0 seen, 0 lost.\n"), size_of("/tmp/kept"));
	EXPECT_STREQ("Events: 0 seen, 0 lost.\n",
		     RUN(.arguments = "trace --output - -- true").out);
}

static void allow_small_files(void)
{
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 1000, 1000 });
}

TEST(a_full_disk_leaves_whole_lines)
{
	char text[1024] = "";
	FILE *file;

	NEED_GUEST(guest_maps_high(),
		   "this host has no addresses above the window");
	EXPECT_TRUE(is_refusal(
		RUN(.arguments = "trace -J --output /tmp/events " ACT " flood",
		    .setup = allow_small_files),
		"cannot write /tmp/events: File too large"));
	file = fopen("/tmp/events", "re");
	ASSERT_NE(NULL, file);
	ASSERT_GT(fread(text, 1, sizeof(text) - 1, file), 500);
	EXPECT_STREQ("}\n", text + strlen(text) - 2);
	fclose(file);
}

TEST_HARNESS_MAIN
