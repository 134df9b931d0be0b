// SPDX-License-Identifier: GPL-2.0
/* The programs in user/examples. */
#include <kselftest_harness.h>

#include "support/platforms.h"
#include "support/spawn.h"
#include "support/truth.h"

#define INTERPRET(text) RUN(.program = "example-vm", .last_argument = (text))

static const char program[] =
	": fib dup 2 < if else dup 1 - fib swap 2 - fib + then ; 15 fib . "
	": range nil swap begin swap over swap cons swap 1 - dup 0 = until drop ; 5 range . "
	": sum dup nil? if drop 0 else dup car swap cdr sum + then ; 100 range sum . "
	"\"two words\" 2.5 nil cons cons . 1 2 cons . \"a\" \"a\" = . "
	"1 4 / . 1e100 1e100 * . -0.0 . 1 0 / . "
	"1000000000 dup * dup * . -2147483648 1 - . 0 0 / dup = . "
	"-1e-100 1e-100 * dup . -1e-200 2 * 2 / = . true . nil if 1 else 2 then .";

static const char output[] =
	"610\n(1 2 3 4 5)\n5050\n(two words 2.5)\n(1 . 2)\ntrue\n"
	"0.25\n1e+200\n-0\ninf\n1e+36\n-2147483649\nfalse\n"
	"-1e-200\ntrue\ntrue\n2\n";

/* Keeps a list of 3,000 doubles that need boxes, and drops three times as much meanwhile. */
static const char collecting[] =
	"nil 3000 begin swap over -1e-200 * \"x\" 1 cons 2 cons drop swap cons swap 1 - dup 0 = until drop "
	"0 begin over car + swap cdr swap over nil? until 1e200 * .";

TEST(the_vm_gives_the_same_output_on_every_host)
{
	EXPECT_STREQ(output, INTERPRET(program).out);
	EXPECT_TRUE(contains(INTERPRET(collecting).out, "-4501500"));
}

#ifdef __aarch64__

TEST(the_vm_runs_on_a_checked_heap)
{
	struct ptrtag_facts facts;

	ptrtag_detect(&facts);
	if (facts.mte < PTRTAG_AVAILABLE)
		SKIP(return, "this host has no MTE");
	setenv("GLIBC_TUNABLES", "glibc.mem.tagging=3", 1);
	EXPECT_STREQ(output, INTERPRET(program).out);
	EXPECT_TRUE(contains(INTERPRET(collecting).out, "-4501500"));
}

#endif

TEST(the_vm_reports_errors)
{
	EXPECT_TRUE(contains(INTERPRET("1 car").err, "not a pair"));
	EXPECT_TRUE(contains(INTERPRET("nil 1 +").err, "not a number"));
	EXPECT_TRUE(contains(INTERPRET("1 +").err, "the stack is empty"));
	EXPECT_TRUE(contains(INTERPRET(": a a ; a").err, "the stack is full"));
	EXPECT_TRUE(contains(INTERPRET("1 if").err, "missing: then"));
}

TEST(the_stack_s_counter_is_as_wide_as_the_platform_allows)
{
	struct outcome outcome = RUN(.program = "example-aba-stack");
	unsigned int spare =
		PTRTAG_WORD_BITS == 64 ? 64 - true_default_bits() + 6 : 6;
	char words[64];

	snprintf(words, sizeof(words),
		 "counter of %u bits: 8 nodes, 80000 visits",
		 spare >= 20 ? spare : PTRTAG_WORD_BITS);
	EXPECT_EQ(0, outcome.status);
	EXPECT_TRUE(contains(outcome.out, words));
}

TEST(the_hash_map_counts_words)
{
	static char text[1 << 16];
	char *end = text;

	for (int i = 0; i < 5000; i++)
		end += sprintf(end, "w%d %s", i, i % 10 ? "" : "often\n");
	EXPECT_STREQ("5001 different words\noften: 500 times\n",
		     RUN(.program = "example-hash-map", .input = text).out);
}

TEST_HARNESS_MAIN
