// SPDX-License-Identifier: GPL-2.0
/* Reading reports as people save them, and as they get damaged. */
#include <kselftest_harness.h>

#include "lib/util.h"
#include "support/reports.h"
#include "support/spawn.h"

#define CHOOSE "choose --json --host - --align 8"

static const char *most_tag_bits(const char *report)
{
	return text_at(json_of(RUN(.arguments = CHOOSE, .input = report)),
		       "max_tag_bits");
}

TEST(the_form_does_not_change_the_answer)
{
	const char *const same[] = {
		LA57_REPORT,
		"\xef\xbb\xbf" LA57_REPORT,
		"[" LA57_REPORT "]",
		"big: " LA57_REPORT,
		"\r\n\r\n  " LA57_REPORT "\r\n\r\n",
		"{\r\n\t\"heap_tag_mask\": \"0X0000\",\r\n\t" WIDTHS(
			56, 47) ",\r\n\t\"format\": 1\r\n}",
		REPORT(WIDTHS(56.0, "47") PLAIN_HEAP),
		REPORT(WIDTHS(56, 47) PLAIN_HEAP
		       ", \"later\": [18446744073709551615, {}]"),
	};

	for_each(report, same) {
		EXPECT_STREQ("11", most_tag_bits(*report))
		TH_LOG("%s", *report);
	}
}

TEST(a_missing_fact_is_unknown)
{
	EXPECT_STREQ("3", most_tag_bits("{\"format\": 1}"));
	EXPECT_STREQ("3", most_tag_bits(REPORT(WIDTHS(47, 47))));
	EXPECT_STREQ("3", most_tag_bits(REPORT(WIDTHS(null, 47) PLAIN_HEAP)));
	EXPECT_STREQ("3",
		     most_tag_bits(REPORT("\"user_bits_max\": 47" PLAIN_HEAP)));
}

TEST(mte_takes_its_bits_even_if_the_mask_forgets_them)
{
	EXPECT_STREQ("8", most_tag_bits(REPORT(WIDTHS(48, 48) PLAIN_HEAP
					       ", \"mte\": \"available\"")));
}

TEST(a_released_android_report_keeps_its_top_byte_against_a_promise)
{
#define WITH_PROMISE(members)                                          \
	text_at(json_of(RUN(.arguments = CHOOSE " --untagged-heap",    \
			    .input = REPORT(WIDTHS(39, 39) members))), \
		"max_tag_bits")
#define TOP_BYTE_HEAP ", \"heap_tag_mask\": \"0xff00000000000000\""
	EXPECT_STREQ("17", WITH_PROMISE(TOP_BYTE_HEAP));
	EXPECT_STREQ("28", WITH_PROMISE(TOP_BYTE_HEAP
					", \"heap_tags_in_use\": \"0x0\""));
}

TEST(a_bad_report_gets_one_line_that_names_the_cause)
{
	const struct {
		const char *report, *words;
	} cases[] = {
		{ "", "empty" },
		{ "ptrtag: command not found\n", "line 1: not valid JSON" },
		{ "{\"format\": 1,\n\"word_bits\": 6",
		  "line 1: not valid JSON: it is cut short" },
		{ "{\"format\": 1,\n\"word_bits\": x}",
		  "line 2: not valid JSON" },
		{ "\xff\xfe{", "not UTF-8" },
		{ "\x1f\x8b\x08", "compressed with gzip" },
		{ "Welcome\n" LA57_REPORT,
		  "line 1: not valid JSON: \"Welcome\"" },
		{ LA57_REPORT LA57_REPORT, "one report only" },
		{ "{}", "no \"format\"" },
		{ "{\"format\": 2}", "format 2 is newer" },
		{ "{\"format\": \"one\"}", "must be the number 1" },
		{ REPORT("\"user_bits_max\": 56, \"user_bits_max\": 47"),
		  "duplicate" },
		{ REPORT("\"user_bits_max\": -47"), "user_bits_max is -47" },
		{ REPORT("\"user_bits_max\": 0"), "user_bits_max is 0" },
		{ REPORT("\"user_bits_max\": 47.5"), "user_bits_max is 47.5" },
		{ REPORT("\"user_bits_max\": 4294967343"),
		  "user_bits_max is 4294967343" },
		{ REPORT("\"user_bits_max\": true"), "user_bits_max is true" },
		{ REPORT(WIDTHS(65, 47)), "in a word of 64 bits" },
		{ REPORT(WIDTHS(47, 56)), "user_bits_default is 56" },
		{ REPORT("\"word_bits\": 48"), "not 32 or 64" },
		{ REPORT("\"mte\": \"yes\""), "mte is \"yes\"" },
		{ REPORT("\"heap_tag_mask\": 0"), "hex string" },
		{ REPORT("\"heap_tag_mask\": \"0x10000000000000000\""),
		  "hex string" },
		{ REPORT("\"heap_tag_mask\": \"15\""), "hex string" },
	};

	for_each(bad, cases) {
		EXPECT_TRUE(is_refusal(RUN(.arguments = CHOOSE,
					   .input = bad->report),
				       bad->words))
		TH_LOG("%s", bad->report);
	}
}

TEST(deep_nesting_is_refused)
{
	static char deep[100000] = "{\"format\": ";

	memset(deep + strlen(deep), '[', sizeof(deep) - 1 - strlen(deep));
	EXPECT_TRUE(
		is_refusal(RUN(.arguments = CHOOSE, .input = deep), "depth"));
}

TEST(a_host_name_cannot_drive_the_terminal)
{
	const char *report = REPORT("\"host\": \"a\\u001b[2J\\u009b\\n\"");

	EXPECT_TRUE(contains(
		RUN(.arguments = "choose --host -", .input = report).out,
		"a\\x1b[2J\\xc2\\x9b\\x0a"));
	EXPECT_TRUE(contains(RUN(.arguments = CHOOSE, .input = report).out,
			     "a\\u001B[2J\\u009B\\n"));
}

TEST_HARNESS_MAIN
