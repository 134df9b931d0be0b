// SPDX-License-Identifier: GPL-2.0
/* The loaded module's files, against experiment. */
#include <dirent.h>
#include <fcntl.h>
#include <kselftest_harness.h>
#include <sys/personality.h>
#include <sys/stat.h>

#include "lib/facts.h"
#include "support/host.h"
#include "support/sandbox.h"
#include "support/truth.h"

#define for_each_file(fact)               \
	for_each(fact, ptrtag_fact_table) \
		if (fact->in_sysfs)

FIXTURE(module){};

FIXTURE_SETUP(module)
{
	if (!module_is_loaded())
		SKIP(return, "the module is not loaded");
}

FIXTURE_TEARDOWN(module)
{
}

static unsigned int number(const char *fact)
{
	return (unsigned int)strtoul(module_says(fact), NULL, 10);
}

TEST_F(module, has_one_read_only_line_for_each_fact_and_nothing_else)
{
	DIR *directory = opendir(MODULE_DIRECTORY);
	int entries = -2, facts = 0;

	ASSERT_NE(NULL, directory);
	while (readdir(directory))
		entries++;

	for_each_file(fact)
	{
		const char *text = module_file(fact->name);
		struct stat status;

		ASSERT_GT(strlen(text), 1);
		EXPECT_EQ(strlen(text) - 1, strcspn(text, " \n"));
		ASSERT_EQ(0, fstatat(dirfd(directory), fact->name, &status, 0));
		EXPECT_EQ(0444, status.st_mode & 07777);
		EXPECT_EQ(-1, openat(dirfd(directory), fact->name, O_WRONLY));
		facts++;
	}
	EXPECT_EQ(facts, entries);
	closedir(directory);
}

/* x32 and i386 builds run this too, and must read the same. */
TEST_F(module, says_what_the_guest_was_set_up_to_be)
{
	if (!expected("arch"))
		SKIP(return, "this host is not one of the test guests");
	personality(PER_LINUX32);
	for_each_file(fact)
	{
		EXPECT_STREQ(expected(fact->name), module_says(fact->name))
		TH_LOG("%s", fact->name);
	}
}

TEST_F(module, describes_the_kernel)
{
	struct utsname names;

	uname(&names);
	EXPECT_STREQ(names.machine, module_says("arch"));
	EXPECT_EQ(sysconf(_SC_PAGESIZE), number("page_size"));
	EXPECT_EQ(is_compat_program() ? 64 : PTRTAG_WORD_BITS,
		  number("word_bits"));
}

#if __SIZEOF_POINTER__ == 8

TEST_F(module, widths_are_what_mmap_really_gives)
{
	EXPECT_EQ(true_default_bits(), number("user_bits_default"));
	EXPECT_EQ(width_of(highest_page()), number("user_bits_max"));
	/* POWER's hash MMU has no such width. */
	EXPECT_LE(number("user_bits_max"), number("va_bits") ?: 64);
}

#ifndef __s390x__ /* has no such setting */

#define ENTROPY_SYSCTL "/proc/sys/vm/mmap_rnd_bits"
#define NOBODY 65534

static char raised_entropy[16];

static bool only_the_module_tells_a_user(void)
{
	return !setuid(NOBODY) && open(ENTROPY_SYSCTL, O_RDONLY) < 0 &&
	       !strcmp(raised_entropy, module_says("mmap_rnd_bits"));
}

TEST_F(module, any_user_reads_the_entropy_as_it_is_now)
{
	char before[16];

	snprintf(before, sizeof(before), "%u", number("mmap_rnd_bits"));
	snprintf(raised_entropy, sizeof(raised_entropy), "%u",
		 number("mmap_rnd_bits") + 1);
	write_file(ENTROPY_SYSCTL, raised_entropy);
	EXPECT_TRUE(true_in_child(only_the_module_tells_a_user));
	write_file(ENTROPY_SYSCTL, before);
}

TEST_F(module, another_file_in_the_sysctl_s_place_is_not_read)
{
	ASSERT_TRUE(hide_directory("/proc/sys/vm"));
	write_file(ENTROPY_SYSCTL, "20\n");
	EXPECT_STREQ("unknown", module_says("mmap_rnd_bits"));
}

#endif

TEST_F(module, a_feature_is_usable_exactly_if_it_works)
{
	for_each_file(fact)
	{
		if (fact->type == TYPE_state) {
			EXPECT_EQ(feature_works(fact->name),
				  state_is_usable(module_says(fact->name)))
			TH_LOG("%s", fact->name);
		}
	}
}

#endif

TEST_HARNESS_MAIN
