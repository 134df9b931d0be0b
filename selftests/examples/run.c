// SPDX-License-Identifier: GPL-2.0
/* The programs in user/examples. */
#include <kselftest_harness.h>

#include "support/platforms.h"
#include "support/spawn.h"
#include "support/truth.h"

#define INTERPRET(text) \
	RUN(.program = "example-interpreter", .last_argument = (text))

static const char program[] =
	": fib dup 2 < if else dup 1 - fib swap 2 - fib + then ; 15 fib . "
	": range nil swap begin swap over swap cons swap 1 - dup 0 = until drop ; 5 range . "
	": sum dup nil? if drop 0 else dup car swap cdr sum + then ; 100 range sum . "
	"\"two words\" 2.5 nil cons cons . 1 2 cons . \"a\" \"a\" = . "
	"1 4 / . 1e100 1e100 * . -0.0 . 1 0 / . "
	"1000000000 dup * dup * . -1073741824 1 - . 0 0 / dup = .";

static const char output[] =
	"610\n(1 2 3 4 5)\n5050\n(two words 2.5)\n(1 . 2)\n1\n"
	"0.25\n1e+200\n-0\ninf\n1e+36\n-1073741825\n0\n";

TEST(the_interpreter_gives_the_same_output_in_every_safe_scheme)
{
	const struct ptrtag_needs *needs =
		NEEDS(.tag_bits = 2, .align = 8, .int_bits = 31,
		      .doubles = PTRTAG_WORD_BITS == 64);

	EXPECT_STREQ(output, INTERPRET(program).out);
	for_each_kind(kind) {
		setenv("PTRTAG_SCHEME", ptrtag_kind_name(kind), 1);
		EXPECT_STREQ(ptrtag_verify(kind, needs) ? "" : output,
			     INTERPRET(program).out);
	}
}

TEST(the_interpreter_reports_errors)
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
	char words[64];

	snprintf(words, sizeof(words),
		 "counter of %u bits: 8 nodes, 80000 visits",
		 PTRTAG_WORD_BITS == 64 ? 64 - true_default_bits() + 6 : 6);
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
