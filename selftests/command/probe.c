// SPDX-License-Identifier: GPL-2.0
/* ptrtag probe on this host, with or without the module. */
#include <kselftest_harness.h>
#include <sched.h>
#include <signal.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "lib/facts.h"
#include "support/host.h"
#include "support/sandbox.h"
#include "support/spawn.h"
#include "support/truth.h"

#define for_each_reported(fact)                           \
	for (const struct fact *fact = ptrtag_fact_table; \
	     fact < ptrtag_fact_table + NR_HOST_FACTS; fact++)

static json_t *probe(void (*setup)(void))
{
	return json_of(RUN(.arguments = "probe --json", .setup = setup));
}

static long number_at(const json_t *json, const char *key)
{
	return (long)json_integer_value(json_object_get(json, key));
}

TEST(has_every_key)
{
	json_t *report = probe(NULL);
	struct utsname names;

	uname(&names);
	EXPECT_STREQ("1", text_at(report, "format"));
	EXPECT_STREQ(names.nodename, text_at(report, "host"));
	EXPECT_STREQ(names.release, text_at(report, "kernel"));
	EXPECT_STREQ(names.machine, text_at(report, "arch"));
	EXPECT_EQ(strlen("2027-01-01T00:00:00Z"),
		  strlen(text_at(report, "time")));
	EXPECT_STREQ(module_is_loaded() ? "true" : "false",
		     text_at(report, "module"));
	EXPECT_STREQ("{}", text_at(report, "disagreements"));
	for_each_reported(fact) {
		const char *source =
			text_at(json_object_get(report, "sources"), fact->name);

		EXPECT_STRNE("(missing)", source);
		EXPECT_EQ(!strcmp(text_at(report, fact->name), "unknown"),
			  !strcmp(source, "none"));
	}
}

TEST(widths_match_experiment)
{
	json_t *report = probe(NULL);

	EXPECT_EQ(sysconf(_SC_PAGESIZE), number_at(report, "page_size"));
	if (!is_compat_program()) {
		EXPECT_EQ(PTRTAG_WORD_BITS, number_at(report, "word_bits"));
		EXPECT_EQ(true_default_bits(),
			  number_at(report, "user_bits_default"));
		EXPECT_EQ(width_of(highest_page()),
			  number_at(report, "user_bits_max"));
		return;
	}
	/* A 32-bit probe must not pass its own widths off as the host's. */
	EXPECT_EQ(64, number_at(report, "word_bits"));
	EXPECT_STREQ(module_is_loaded() ? module_says("user_bits_max") :
					  "unknown",
		     text_at(report, "user_bits_max"));
}

TEST(states_match_experiment)
{
	json_t *report = probe(NULL);

	for_each_reported(fact) {
		const char *state = text_at(report, fact->name);

		if (fact->type != TYPE_state ||
		    (PTRTAG_WORD_BITS == 32 &&
		     (!strcmp(state, "unknown") || !strcmp(fact->name, "lam"))))
			continue;
		EXPECT_EQ(feature_works(fact->name), state_is_usable(state))
		TH_LOG("%s is %s", fact->name, state);
	}
	EXPECT_STREQ(feature_works("mte") ? "0x0f00000000000000" : "0x0",
		     text_at(report, "heap_tag_mask"));
}

TEST(says_what_the_guest_was_set_up_to_be)
{
	json_t *report = probe(NULL);

	if (!expected("arch"))
		SKIP(return, "this host is not one of the test guests");
	for_each_reported(fact) {
		const char *want = expected(fact->name),
			   *got = text_at(report, fact->name);
		bool may_not_know = !module_is_loaded() || !fact->in_sysfs;

		if (!want || !strcmp(want, "unknown") ||
		    (may_not_know && !strcmp(got, "unknown")))
			continue;
		EXPECT_STREQ(want, got) TH_LOG("%s", fact->name);
	}
}

static void limit_address_space(void)
{
	setrlimit(RLIMIT_AS, &(struct rlimit){ 1UL << 30, 1UL << 30 });
}

TEST(gives_the_limit_that_its_process_inherited)
{
	EXPECT_STREQ("1073741824", text_at(probe(limit_address_space),
					   "address_space_limit"));
}

TEST(a_whole_emulated_machine_is_no_emulator)
{
	EXPECT_STREQ("false", text_at(probe(NULL), "emulated"));
}

TEST(is_the_bare_command_and_readable)
{
	struct outcome outcome = RUN(.arguments = "");

	EXPECT_EQ(0, outcome.status);
	for_each_reported(fact)
		EXPECT_TRUE(contains(outcome.out, fact->name));
}

static void disguise(void)
{
	personality(UNAME26);
	personality(UNAME26 | PER_LINUX32);
	signal(SIGCHLD, SIG_IGN);
	opt_in_to_tags();
}

TEST(describes_the_host_and_not_its_own_process)
{
	json_t *plain = json_incref(probe(NULL)), *disguised = probe(disguise);

	json_object_del(plain, "time");
	json_object_del(disguised, "time");
	EXPECT_TRUE(json_equal(plain, disguised));
}

#ifdef __x86_64__

static void kill_foreign_abis(void)
{
	forbid_foreign_abis(0);
}

static void foreign_abis_get_enosys(void)
{
	forbid_foreign_abis(ENOSYS);
}

TEST(survives_a_filter_on_foreign_abis_and_is_not_misled)
{
	void (*const filters[])(void) = { kill_foreign_abis,
					  foreign_abis_get_enosys };

	for_each(filter, filters) {
		json_t *report = probe(*filter);

		for (int i = 0; i < 2; i++) {
			const char *abi = i ? "x32" : "ia32",
				   *state = text_at(report, abi);

			if (strcmp(state, "unknown") != 0) {
				EXPECT_STREQ(feature_works(abi) ? "available" :
								  "disabled",
					     state);
			}
		}
	}
}

#endif

#if __SIZEOF_POINTER__ == 8

static bool fake_the_module(const char *fact, const char *value)
{
	struct utsname names;
	char path[128];

	if (!hide_directory("/sys/kernel") || mkdir(MODULE_DIRECTORY, 0755))
		return false;
	uname(&names);
	write_file(MODULE_DIRECTORY "/arch", names.machine);
	snprintf(path, sizeof(path), MODULE_DIRECTORY "/%s", fact);
	write_file(path, value);
	return true;
}

TEST(shows_a_disagreement_and_takes_the_wider_answer)
{
	long truth = width_of(highest_page());
	const char *const lies[] = { "33\n", "60\n" };

	for_each(lie, lies) {
		long said = strtol(*lie, NULL, 10);
		json_t *report, *dispute;

		if (!fake_the_module("user_bits_max", *lie))
			SKIP(return, "no privilege to make a mount namespace");
		report = probe(NULL);
		dispute = json_object_get(json_object_get(report,
							  "disagreements"),
					  "user_bits_max");
		EXPECT_EQ(said > truth ? said : truth,
			  number_at(report, "user_bits_max"));
		EXPECT_EQ(said, number_at(dispute, "module"));
		EXPECT_EQ(truth, number_at(dispute, "experiment"));
		EXPECT_TRUE(contains(RUN(.arguments = "probe").out,
				     "Disagreement on user_bits_max"));
	}
}

TEST(ignores_garbage_from_the_module)
{
	if (!fake_the_module("user_bits_max", "4x\n"))
		SKIP(return, "no privilege to make a mount namespace");
	EXPECT_EQ(width_of(highest_page()),
		  number_at(probe(NULL), "user_bits_max"));
}

TEST(works_without_proc_and_sys)
{
	if (!hide_directory("/sys") || !hide_directory("/proc"))
		SKIP(return, "no privilege to make a mount namespace");
	EXPECT_EQ(width_of(highest_page()),
		  number_at(probe(NULL), "user_bits_max"));
}

#endif

TEST(a_host_name_stays_text)
{
	const char name[] = "a\033[2J\"\xff";

	if (unshare(CLONE_NEWUTS) || sethostname(name, strlen(name)))
		SKIP(return, "no privilege to make a UTS namespace");
	EXPECT_TRUE(
		contains(RUN(.arguments = "probe").out, "a\\x1b[2J\"\\xff"));
	EXPECT_STREQ("a\\x1b[2J\"\\xff", text_at(probe(NULL), "host"));
}

TEST_HARNESS_MAIN
