// SPDX-License-Identifier: GPL-2.0
/* The named hosts, and reports that are written by hand. */
#include <kselftest_harness.h>

#include "lib/util.h"
#include "support/reports.h"
#include "support/spawn.h"

static const char *most_tag_bits(const char *host, const char *input)
{
	return text_at(
		json_of(RUN(.arguments = "choose --json --align 8 --host",
			    .last_argument = host, .input = input)),
		"max_tag_bits");
}

static const struct {
	const char *name, *page_size, *max, *window, *tag_bits;
} hosts[] = {
	{ "x86-64", "4096", "47", "47", "20" },
	{ "x86-64-la57", "4096", "56", "47", "11" },
	{ "i386", "4096", "32", "32", "3" },
	{ "arm64", "4096", "48", "48", "19" },
	{ "arm64-64k", "65536", "48", "48", "19" },
	{ "arm64-39", "4096", "39", "39", "28" },
	{ "arm64-16k", "16384", "47", "47", "20" },
	{ "arm64-52", "4096", "52", "48", "15" },
	{ "arm64-mte", "4096", "48", "48", "8" },
	{ "android", "4096", "39", "39", "17" },
	{ "riscv64-sv39", "4096", "38", "38", "29" },
	{ "riscv64-sv48", "4096", "47", "47", "20" },
	{ "riscv64-sv57", "4096", "56", "47", "11" },
	{ "ppc64le", "65536", "52", "47", "15" },
	{ "s390x", "4096", "64", "42", "3" },
	{ "loongarch64", "16384", "47", "47", "20" },
};

TEST(each_is_listed_and_is_what_its_name_says)
{
	for_each(host, hosts) {
		json_t *report;

		EXPECT_TRUE(
			contains(RUN(.arguments = "hosts").out, host->name));
		report = json_of(RUN(.arguments = "hosts --json",
				     .last_argument = host->name));
		EXPECT_STREQ(host->name, text_at(report, "host"));
		EXPECT_STREQ(host->page_size, text_at(report, "page_size"));
		EXPECT_STREQ(host->max, text_at(report, "user_bits_max"));
		EXPECT_STREQ(host->window,
			     text_at(report, "user_bits_default"));
		EXPECT_STREQ(host->tag_bits, most_tag_bits(host->name, NULL))
		TH_LOG("%s", host->name);
	}
}

TEST(android_says_what_it_is_derived_from_and_keeps_its_top_byte)
{
	EXPECT_TRUE(contains(RUN(.arguments = "hosts android").out, "derived"));
	EXPECT_EQ(1, RUN(.arguments = "choose --host android --untagged-heap "
				      "--tag-bits 18 --align 8")
			     .status);
}

TEST(a_misspelt_name_gets_the_list)
{
	const char *const commands[] = { "hosts", "choose --host",
					 "survey --host", "inspect . --host" };

	for_each(command, commands)
		for_each(host, hosts)
			EXPECT_TRUE(is_refusal(RUN(.arguments = *command,
						   .last_argument = "arm46"),
					       host->name));
}

TEST(a_survey_of_them_says_what_is_safe_everywhere)
{
	char *reports = strdup(RUN(.arguments = "hosts --json").out);

	EXPECT_EQ(0, RUN(.arguments = "survey - --tag-bits 3 --align 8",
			 .input = reports)
			     .status);
	EXPECT_EQ(1, RUN(.arguments = "survey - --tag-bits 4 --align 8",
			 .input = reports)
			     .status);
	EXPECT_STREQ("16",
		     text_at(json_of(RUN(.arguments = "survey -J --host all")),
			     "hosts"));
	free(reports);
}

TEST(a_survey_shows_the_settings_that_set_a_class_apart)
{
	EXPECT_TRUE(contains(
		RUN(.arguments = "survey -",
		    .input = REPORT("\"mmap_rnd_bits\": 32, \"emulated\": true, "
				    "\"address_space_limit\": 1073741824"))
			.out,
		" rnd:32 limit:1024M emulated"));
}

TEST(a_short_report_need_not_spell_out_what_arch_settles)
{
	const struct {
		const char *report, *tag_bits;
	} cases[] = {
		{ REPORT("\"arch\": \"x86_64\", \"user_bits_max\": 47"), "20" },
		{ REPORT("\"arch\": \"amd64\", \"user_bits_max\": 56"), "11" },
		{ REPORT("\"arch\": \"ppc64le\", \"user_bits_max\": 52"),
		  "15" },
		/* Its heap may tag the top byte. */
		{ REPORT("\"arch\": \"aarch64\", \"user_bits_max\": 48"), "8" },
		/* The width never follows, and null still means unknown. */
		{ REPORT("\"arch\": \"x86_64\""), "3" },
		{ REPORT("\"arch\": \"x86_64\", \"user_bits_max\": 47, "
			 "\"heap_tag_mask\": null"),
		  "3" },
		{ REPORT("\"arch\": \"vax\", \"user_bits_max\": 47"), "3" },
	};

	for_each(each, cases) {
		EXPECT_STREQ(each->tag_bits, most_tag_bits("-", each->report))
		TH_LOG("%s", each->report);
	}
}

TEST_HARNESS_MAIN
