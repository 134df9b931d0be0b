// SPDX-License-Identifier: GPL-2.0
/* ptrtag choose, and the options that every command shares. */
#include <fcntl.h>
#include <kselftest_harness.h>

#include "lib/util.h"
#include "support/reports.h"
#include "support/spawn.h"

#define CHOOSE(report, needs) \
	RUN(.arguments = "choose --host - " needs, .input = (report))

TEST(draws_the_word)
{
	struct outcome outcome = CHOOSE(MTE_REPORT, "--tag-bits 6 --align 2");

	EXPECT_EQ(0, outcome.status);
	EXPECT_TRUE(contains(outcome.out, "mid-bits is safe"));
	EXPECT_TRUE(contains(
		outcome.out,
		"          63       55       47       39       31       23       15       7      0\n"
		"  pointer ....pppp tttttt.. pppppppp pppppppp pppppppp pppppppp pppppppp ppppppp.\n"));
	EXPECT_TRUE(contains(
		outcome.out,
		"high-byte  loses bits 59..56, and heap_tag_mask is 0x0f00000000000000"));
}

TEST(draws_a_32_bit_word)
{
	struct outcome outcome = CHOOSE(REPORT("\"word_bits\": 32"),
					"--tag-bits 2 --align 8 --int-bits 31");

	EXPECT_TRUE(
		contains(outcome.out,
			 "          31       23       15       7      0\n"
			 "  pointer pppppppp pppppppp pppppppp ppppptt0\n"
			 "  integer iiiiiiii iiiiiiii iiiiiiii iiiiiii1\n"));
}

TEST(a_refusal_names_the_fact_and_what_would_fit)
{
	struct outcome outcome = CHOOSE(LA57_REPORT, "--tag-bits 16 --align 8");

	EXPECT_EQ(1, outcome.status);
	EXPECT_TRUE(contains(outcome.out, "No scheme is safe on big"));
	EXPECT_TRUE(contains(outcome.out,
			     "loses bits 55..51, and user_bits_max is 56"));
	EXPECT_TRUE(contains(outcome.out, "with --tag-bits 11 --align 8\n"));
	EXPECT_TRUE(contains(outcome.out, "with --tag-bits 16 --align 256\n"));
	EXPECT_TRUE(
		contains(outcome.out,
			 "with --tag-bits 16 --align 8 --addresses default\n"));
	EXPECT_TRUE(contains(outcome.out, "fat pointer"));
	EXPECT_TRUE(contains(CHOOSE(MTE_REPORT, "--tag-bits 16").out,
			     "--untagged-heap\n"));
}

TEST(with_nothing_asked_it_says_what_would_fit_and_calls_nothing_safe)
{
	struct outcome outcome = CHOOSE(LA57_REPORT, "");

	EXPECT_EQ(0, outcome.status);
	EXPECT_EQ(NULL, strstr(outcome.out, "safe"));
	EXPECT_TRUE(contains(outcome.out, "with --tag-bits 11 --align 8\n"));
	EXPECT_TRUE(
		contains(outcome.out,
			 "with --tag-bits 20 --align 8 --addresses default\n"));
}

TEST(a_pool_that_cannot_exist_is_refused)
{
	struct outcome outcome =
		CHOOSE(REPORT(WIDTHS(38, 38) PLAIN_HEAP), "--pool-bits 43");

	EXPECT_EQ(1, outcome.status);
	EXPECT_TRUE(
		contains(outcome.out,
			 "a pool of 2^43 bytes, and user_bits_default is 38"));
	EXPECT_TRUE(contains(outcome.out, "--pool-bits 37\n"));
}

TEST(the_promise_of_default_addresses_is_spelt_out_for_riscv)
{
	const char *sv57 =
		REPORT("\"arch\": \"riscv64\", " WIDTHS(56, 47) PLAIN_HEAP);

	EXPECT_TRUE(
		contains(CHOOSE(sv57, "--tag-bits 16 --addresses default").out,
			 "never to fill the default window"));
	EXPECT_TRUE(
		contains(CHOOSE(sv57, "--tag-bits 16").out, "never to fill"));
	EXPECT_EQ(NULL,
		  strstr(CHOOSE(sv57, "--tag-bits 8").out, "never to fill"));
	EXPECT_TRUE(contains(
		RUN(.arguments = "survey - --tag-bits 16 --addresses default",
		    .input = sv57)
			.out,
		"never to fill"));
}

TEST(json_gives_the_scheme_or_null)
{
	json_t *json = json_of(CHOOSE(
		LA57_REPORT, "--json --tag-bits 16 --addresses default"));

	EXPECT_STREQ("high-bits", text_at(json, "scheme"));
	EXPECT_STREQ("0x0000ffffffffffff",
		     text_at(json_object_get(json, "layout"), "kept"));
	EXPECT_STREQ("17", text_at(json, "max_tag_bits"));

	json = json_of(CHOOSE(LA57_REPORT, "-J --tag-bits 16"));
	EXPECT_TRUE(json_is_null(json_object_get(json, "scheme")));
	EXPECT_EQ(3, json_array_size(json_object_get(json, "would_fit")));
	EXPECT_STREQ(
		"user_bits_max",
		text_at(json_array_get(json_object_get(json, "schemes"), 3),
			"obstacle"));
}

TEST(this_host_and_its_saved_report_give_the_same_answer)
{
	char *report = strdup(RUN(.arguments = "probe --json").out);
	char *direct =
		strdup(RUN(.arguments = "choose --tag-bits 9 --align 8").out);

	EXPECT_TRUE(contains(direct, "safe"));
	EXPECT_STREQ(direct, CHOOSE(report, "--tag-bits 9 --align 8").out);
	free(report);
	free(direct);
}

TEST(a_bad_option_gets_one_line_and_status_2)
{
	const struct {
		const char *arguments, *words;
	} cases[] = {
		{ "chose", "no command is called 'chose'" },
		{ "--frob", "option --frob" },
		{ "probe -x", "option -x" },
		{ "probe extra", "unexpected argument 'extra'" },
		{ "probe --json=yes", "--json takes no value" },
		{ "choose --tag-bits", "--tag-bits needs a value" },
		{ "choose --tag-bits 65", "from 0 to 64, not '65'" },
		{ "choose --tag-bits -1", "not '-1'" },
		{ "choose --tag-bits 8x", "not '8x'" },
		{ "choose --tag-bits=", "not ''" },
		{ "choose --tag-bits 18446744073709551624", "from 0 to 64" },
		{ "choose --align 24", "power of two" },
		{ "choose --addresses low", "any or default" },
		{ "choose --doubles some", "most or all" },
		{ "choose --host a --host b", "given twice" },
		{ "choose --host /nonexistent", "/nonexistent: No such file" },
		{ "choose --host /", "Is a directory" },
		{ "choose --host /dev/zero", "binary data" },
		{ "choose --host a\nb\033", "a\\x0ab\\x1b" },
		{ "bench --cpu 8000", "CPU 8000 is offline or not allowed" },
		{ "bench --rounds 2", "from 6 to 1000" },
		{ "bench nothing", "no benchmark matches 'nothing'" },
		{ "bench a/b/c/d", "no benchmark matches" },
		{ "bench tag/count-tag1-random-10k/nothing",
		  "no variant matches" },
	};

	for_each(bad, cases) {
		EXPECT_TRUE(is_refusal(RUN(.arguments = bad->arguments),
				       bad->words))
		TH_LOG("%s", bad->arguments);
	}
}

TEST(help_fits_80_columns)
{
	const char *const requests[] = { "--help", "probe -h", "choose -h",
					 "bench -h" };

	for_each(request, requests) {
		struct outcome outcome = RUN(.arguments = *request);

		EXPECT_EQ(0, outcome.status);
		EXPECT_TRUE(contains(outcome.out, "Usage: ptrtag"));
		for (char *line = strtok(outcome.out, "\n"); line;
		     line = strtok(NULL, "\n"))
			EXPECT_LE(strlen(line), 80);
	}
	EXPECT_STREQ("ptrtag " PTRTAG_VERSION "\n", RUN(.arguments = "-V").out);
}

static void fill_the_disk(void)
{
	dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO);
}

TEST(a_failed_write_is_a_failure)
{
	EXPECT_TRUE(
		is_refusal(RUN(.arguments = "probe -J", .setup = fill_the_disk),
			   "No space left"));
}

TEST_HARNESS_MAIN
