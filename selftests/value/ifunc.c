// SPDX-License-Identifier: GPL-2.0
/* In a static program, a resolver runs before libc has started. The guests' programs are static. */
#include <kselftest_harness.h>

#include "lib/util.h"

static const struct ptrtag_needs needs[] = {
	{ .tag_bits = 2, .align = 8, .doubles = PTRTAG_DOUBLES_MOST },
	{ .tag_bits = 16, .align = 8, .addresses = PTRTAG_ADDRESSES_DEFAULT },
	{ .tag_bits = 64 },
};

/* Debian 12's compilers have no ifunc for these. */
#if defined(__riscv) || defined(__loongarch__)

TEST(a_resolver_chooses_as_main_does)
{
	(void)needs;
	SKIP(return, "this compiler has no ifunc");
}

#else

static struct ptrtag_scheme chosen[ARRAY_SIZE(needs)];
static int results[ARRAY_SIZE(needs)];

static int answer(void)
{
	return 42;
}

__attribute__((used, no_stack_protector)) static int (*resolve(void))(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(needs); i++)
		results[i] = ptrtag_select(&needs[i], &chosen[i]);
	return answer;
}

int resolved(void) __attribute__((ifunc("resolve")));

TEST(a_resolver_chooses_as_main_does)
{
	EXPECT_EQ(42, resolved());
	for (size_t i = 0; i < ARRAY_SIZE(needs); i++) {
		struct ptrtag_scheme s = { 0 };

		EXPECT_EQ(ptrtag_select(&needs[i], &s), results[i]);
		EXPECT_EQ(s.id, chosen[i].id);
	}
	EXPECT_EQ(ERANGE, errno);
}

#endif

TEST_HARNESS_MAIN
