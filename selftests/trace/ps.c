// SPDX-License-Identifier: GPL-2.0
/* `ptrtag ps`, and what it and trace say when they cannot work. */
#include <kselftest_harness.h>
#include <sched.h>
#include <sys/mount.h>

#include "lib/util.h"
#include "support/act.h"

static const json_t *process_of(const json_t *json, pid_t pid)
{
	const json_t *process;
	size_t i;

	json_array_foreach(json_object_get(json, "processes"), i, process)
		if (json_integer_value(json_object_get(process, "pid")) == pid)
			return process;
	return NULL;
}

TEST(each_use_is_listed_and_counted)
{
	struct {
		const char *use, *uses;
		pid_t pid;
	} actors[8], *end = actors;
	const json_t *json;

	NEED_ANY_GUEST();
#define ADD(condition, name, list, ...) \
	if (condition)                  \
	*end++ = (__typeof__(*end)){ name, list, START_STOPPED(__VA_ARGS__) }
	ADD(true, NULL, NULL, ACT, "ordinary");
	ADD(guest_maps_high(), "high_mappings", "[\"high_mappings\"]", ACT,
	    "high_mmap", "in_thread");
	ADD(guest_has("lam"), "lam", "[\"lam\"]", ACT, "tagging_on");
	ADD(guest_has("tagged_addr_abi"), NULL, "[\"tagged_addr_abi\"]", ACT,
	    "tagging_on");
	ADD(guest_has("mte"), "mte", "[\"tagged_addr_abi\", \"mte\"]", ACT,
	    "mte_on");
	ADD(guest_has("x32"), "x32", "[\"x32\"]", "x32/act");
	ADD(guest_has("ia32"), "32_bit", "[\"32_bit\"]", "i386/act");

	json = json_of(RUN(.arguments = "ps --json"));
	ASSERT_NE(NULL, json);
	EXPECT_EQ(end - actors - 1,
		  json_array_size(json_object_get(json, "processes")));
	for (__typeof__(end) actor = actors; actor < end; actor++) {
		ASSERT_GT(actor->pid, 0);
		EXPECT_STREQ(actor->uses ?: "(missing)",
			     text_at(process_of(json, actor->pid), "uses"));
	}
	if (guest_maps_high()) {
		EXPECT_STREQ("2", text_at(process_of(json, actors[1].pid),
					  "high_mappings"));
	}

	json = json_object_get(
		json_of(RUN(.arguments = "probe --json --usage")), "usage");
	for (__typeof__(end) actor = actors; actor < end; actor++) {
		if (actor->use) {
			EXPECT_STREQ("1", text_at(json, actor->use));
		}
		kill(actor->pid, SIGKILL);
	}
}

TEST(the_kernel_s_page_for_uprobes_is_no_high_mapping)
{
	char path[64], maps[8192] = "";
	FILE *file;
	pid_t pid;

	NEED_GUEST(guest_maps_high(),
		   "this host has no addresses above the window");
	pid = START_STOPPED(ACT, "hit_a_uprobe");
	ASSERT_GT(pid, 0);
	snprintf(path, sizeof(path), "/proc/%d/maps", pid);
	file = fopen(path, "re");
	ASSERT_GT(fread(maps, 1, sizeof(maps) - 1, file), 0);
	fclose(file);
	EXPECT_TRUE(contains(maps, "[uprobes]"));
	EXPECT_STREQ(
		"0",
		text_at(json_object_get(json_of(RUN(.arguments = "ps --json")),
					"usage"),
			"high_mappings"));
	kill(pid, SIGKILL);
}

/* ps is then process 1, and alone. */
static void in_own_pid_namespace(void)
{
	int status = 1;

	if (unshare(CLONE_NEWPID))
		_exit(99);
	if (!fork()) {
		if (!fork())
			START_STOPPED(guest_has("tbi") ? ACT : "i386/act",
				      "hostile_name",
				      guest_has("tbi") ? "tagging_on" :
							 "ordinary"),
				_exit(0);
		wait(NULL);
		return;
	}
	wait(&status);
	_exit(WEXITSTATUS(status));
}

TEST(names_stay_text_and_pids_are_ours)
{
	NEED_ANY_GUEST();
	EXPECT_TRUE(contains(
		RUN(.arguments = "ps", .setup = in_own_pid_namespace).out,
		"      3  \\x1b[2J\"\\x0a\\xff "));
}

static void as_nobody(void)
{
	if (setuid(65534))
		_exit(99);
}

static void without_btf(void)
{
	if (unshare(CLONE_NEWNS) ||
	    mount("none", "/sys/kernel/btf", "tmpfs", 0, NULL))
		_exit(99);
}

TEST(what_is_missing_is_named)
{
	static const char *const commands[] = { "ps", "trace",
						"probe --usage" };

	NEED_ANY_GUEST();
	for_each(command, commands) {
		EXPECT_TRUE(is_refusal(RUN(.arguments = *command,
					   .setup = as_nobody),
				       "CAP_BPF and CAP_PERFMON"));
		EXPECT_TRUE(is_refusal(RUN(.arguments = *command,
					   .setup = without_btf),
				       "CONFIG_DEBUG_INFO_BTF"));
	}
	EXPECT_TRUE(is_refusal(RUN(.arguments = "trace -p 99999"),
			       "No such process"));
	EXPECT_TRUE(
		is_refusal(RUN(.arguments = "trace -p 1 true"), "not both"));
}

TEST_HARNESS_MAIN
