// SPDX-License-Identifier: GPL-2.0
/* glibc tags its heap when the environment says so. */
#include <kselftest_harness.h>

#include "support/host.h"
#include "support/spawn.h"
#include "support/truth.h"

static void tag_the_heap(void)
{
	setenv("GLIBC_TUNABLES", "glibc.mem.tagging=3", 1);
}

TEST(mte_tags_from_malloc_survive)
{
	struct outcome outcome;

	if (!expected("mte") && !feature_works("mte"))
		SKIP(return, "this host has no MTE");
	outcome = RUN(.program = "self-check", .arguments = "tagged",
		      .setup = tag_the_heap);
	EXPECT_EQ(0, outcome.status) TH_LOG("%s", outcome.out);
}

TEST_HARNESS_MAIN
