// SPDX-License-Identifier: GPL-2.0
/* Loading when things go wrong. It loads modules, so it is for guests only. */
#include <kselftest_harness.h>
#include <sys/personality.h>
#include <sys/stat.h>

#include "support/host.h"
#include "support/sandbox.h"

TEST(a_failed_init_leaves_nothing)
{
	EXPECT_EQ(ENOSPC, load_module("ptrtag_failing"));
	EXPECT_FALSE(module_is_loaded());
	ASSERT_EQ(0, load_module("ptrtag"));
	EXPECT_TRUE(module_is_loaded());
	EXPECT_EQ(0, unload_module("ptrtag"));
	EXPECT_FALSE(module_is_loaded());
}

TEST(the_loader_s_personality_does_not_matter)
{
	personality(PER_LINUX32);
	ASSERT_EQ(0, load_module("ptrtag"));
	EXPECT_STREQ(expected("arch"), module_says("arch"));
	EXPECT_STREQ(expected("user_bits_max"), module_says("user_bits_max"));
	EXPECT_STREQ(expected("user_bits_default"),
		     module_says("user_bits_default"));
	EXPECT_EQ(0, unload_module("ptrtag"));
}

#if defined(__x86_64__) || defined(__i386__)

TEST(x32_is_unknown_without_the_real_switch)
{
	const char *file = "/sys/module/syscall/parameters/x32";

	if (access(file, F_OK))
		SKIP(return, "this kernel has no x32 switch");
	ASSERT_TRUE(hide_directory("/sys/module/syscall/parameters"));
	for (int planted = 0; planted < 2; planted++) {
		if (planted)
			write_file(file, "Y\n");
		ASSERT_EQ(0, load_module("ptrtag"));
		EXPECT_STREQ("unknown", module_says("x32"));
		EXPECT_EQ(0, unload_module("ptrtag"));
	}
}

#endif

TEST_HARNESS_MAIN
