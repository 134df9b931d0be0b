// SPDX-License-Identifier: GPL-2.0
/* What a survey concludes, and that no damaged input makes it falsely safe. */
#include <kselftest_harness.h>

#include "common/random.h"
#include "host/report.h"
#include "support/reports.h"
#include "support/spawn.h"

#define PLAIN(name) REPORT("\"host\": \"" name "\", " WIDTHS(47, 47) PLAIN_HEAP)
#define ONE_LINE "{\"format\": 1, " WIDTHS(47, 47) PLAIN_HEAP "}"
#define INDENTED                                                                    \
	"{\r\n \"sources\":\r\n{\"a\": \"}\\\"{\"},\r\n \"format\": 1,\r\n" WIDTHS( \
		47, 47) PLAIN_HEAP "\r\n}\r\n"
#define BOM "\xef\xbb\xbf"
#define SURVEY(options, text) \
	RUN(.arguments = "survey - --align 8 " options, .input = (text))

static const json_t *item(const json_t *json, const char *key, size_t i)
{
	return json_array_get(json_object_get(json, key), i);
}

TEST(limits_are_named_with_their_gain)
{
	const char *fleet = PLAIN("a") PLAIN("b")
		LA57_REPORT MTE_REPORT PLAIN("a");
	struct outcome outcome = SURVEY("--tag-bits 16 --json", fleet);
	const json_t *json = json_of(outcome);

	EXPECT_EQ(1, outcome.status);
	EXPECT_STREQ("unknown", text_at(json, "scheme"));
	EXPECT_STREQ("5", text_at(json, "hosts"));
	EXPECT_STREQ("7", text_at(json, "max_tag_bits"));
	EXPECT_STREQ("3", text_at(item(json, "classes", 0), "hosts"));
	EXPECT_STREQ("[\"a\"]",
		     text_at(json_object_get(json, "shared_names"), "names"));
	EXPECT_EQ(2, json_array_size(json_object_get(json, "limits")));
	EXPECT_STREQ("20", text_at(item(json, "limits", 1), "max_tag_bits"));
	EXPECT_STREQ("high-bits", text_at(item(json, "limits", 1), "scheme"));
	EXPECT_STREQ("user_bits_max",
		     text_at(json_object_get(item(json, "classes", 1), "limit"),
			     "fact"));
	EXPECT_STREQ("heap_tag_mask",
		     text_at(json_object_get(item(json, "classes", 2), "limit"),
			     "fact"));

	outcome = SURVEY("--tag-bits 7", fleet);
	EXPECT_EQ(0, outcome.status);
	EXPECT_TRUE(contains(outcome.out, "high-bits is safe on all 5 hosts"));
	EXPECT_TRUE(contains(outcome.out, "a (2 reports)"));
}

TEST(an_unknown_fact_counts_against)
{
	EXPECT_EQ(1, SURVEY("--tag-bits 8", PLAIN("a") REPORT(WIDTHS(47, 47)))
			     .status);
	EXPECT_EQ(1,
		  SURVEY("--tag-bits 4", PLAIN("a") REPORT("\"host\": \"b\""))
			  .status);
}

TEST(random_fleets_agree_with_the_rule)
{
	const uint64_t masks[] = { 0, 0, MTE_TAG_BITS, TOP_BYTE };
	uint64_t seed = 1;

	for (int try = 0; try < 12; try++) {
		struct ptrtag_needs needs = {
			.tag_bits = 1 + next_random(&seed) % 13, .align = 8
		};
		char fleet[1024], *end = fleet, arguments[64];
		unsigned int safe = PTRTAG_ALL_KINDS;

		for (int i = 0; i < 3; i++) {
			struct ptrtag_facts facts = {
				.word_bits = 64,
				.user_bits_max = 39 + next_random(&seed) % 18
			};
			struct ptrtag_verdict verdict;

			facts.heap_tag_mask = masks[next_random(&seed) % 4];
			end += sprintf(
				end,
				REPORT("\"word_bits\": 64, \"user_bits_max\": %u, \"heap_tag_mask\": \"0x%llx\""),
				facts.user_bits_max,
				(unsigned long long)facts.heap_tag_mask);
			for_each_kind(kind)
				if (ptrtag_explain(&facts, &needs, kind,
						   &verdict))
					safe &= ~(1U << kind);
		}
		sprintf(arguments, "survey - -J --align 8 --tag-bits %u",
			needs.tag_bits);
		EXPECT_STREQ(safe ? ptrtag_kind_name(__builtin_ctz(safe)) :
				    "unknown",
			     text_at(json_of(RUN(.arguments = arguments,
						 .input = fleet)),
				     "scheme"));
	}
}

TEST(every_way_to_save_two_reports)
{
	static const char *const inputs[] = {
		ONE_LINE "\n" ONE_LINE,
		ONE_LINE ONE_LINE,
		BOM ONE_LINE "\r\n\r\n" BOM ONE_LINE "\r\n",
		INDENTED INDENTED,
		"[" ONE_LINE "," ONE_LINE "]",
		BOM "[\r\n" INDENTED ",\r\n" INDENTED "]\r\n",
		"[" ONE_LINE "]\n[]\n[" ONE_LINE "]",
		ONE_LINE ",\n" ONE_LINE ",\n",
		"web1: " ONE_LINE "\nroot@web-2.example.org: " ONE_LINE "\r\n",
		"{\"sources\":\n{\"a\": \"b\"}, \"format\": 1, " WIDTHS(47, 47)
			PLAIN_HEAP "}\n" ONE_LINE,
		"{\"format\": 1, \"sources\":\n{}\n, " WIDTHS(47, 47) PLAIN_HEAP
		"}\n" ONE_LINE,
	};

	for_each(input, inputs) {
		struct outcome outcome = SURVEY("--tag-bits 16", *input);

		EXPECT_EQ(0, outcome.status) TH_LOG("%s", outcome.err);
		EXPECT_TRUE(contains(outcome.out, "all 2 hosts for"));
	}
}

TEST(a_bad_report_is_named_and_costs_no_other)
{
	static const char *const cases[][2] = {
		{ "{\"format\": 1, \"host\": \"cu\n", "-:2: not valid JSON" },
		{ "{\"format\": 1, \"sources\":\n", "cut short" },
		{ "{\n \"format\": 1,\n",
		  "-:2: not valid JSON: it is cut short" },
		{ "{\n \"format\": 1,\n oops\n}\n",
		  "-:2: line 4: not valid JSON" },
		{ "{\"format\": 2}\n", "-:2: format 2 is newer" },
		{ REPORT("\"host\": \"db\", \"unreachable\": \"timed out\""),
		  "-:2: db could not be reached: timed out" },
		{ REPORT("\"user_bits_max\": 99"), "-:2: user_bits_max is 99" },
		{ REPORT("\"tbi\": \"ACTIVE\""), "-:2: tbi is \"ACTIVE\"" },
		{ "ssh: connect to host db: timed out\n",
		  "-:2: not valid JSON" },
		{ "[WARNING]: no inventory\n", "-:2: not valid JSON" },
		{ "[7]\n", "-:2: not valid JSON" },
		{ "[\n", "-:2: this array is not closed" },
		{ "db: {\"format\": 1, \"sources\": {\"a\n",
		  "-:2: not valid JSON" },
		{ "Last login: today\nWelcome!\n{ motd }\n",
		  "-:2: not valid JSON: \"Last login: today\"; a failed host?" },
		{ "no line feed after this", "-:2: not valid JSON" },
		{ "{\"name\": \"package\"}\n", "-:2: not a report" },
	};

	for_each(bad, cases) {
		struct outcome outcome;
		char input[1024];

		snprintf(input, sizeof(input), "%s%s%s", PLAIN("a"), (*bad)[0],
			 LA57_REPORT);
		outcome = SURVEY("--json", input);
		EXPECT_EQ(2, outcome.status);
		EXPECT_TRUE(contains(outcome.err, (*bad)[1]));
		EXPECT_STREQ("2", text_at(json_of(outcome), "hosts"));
		EXPECT_STREQ("11", text_at(json_of(outcome), "max_tag_bits"));
		EXPECT_STREQ("false", text_at(json_of(outcome), "complete"));
		EXPECT_STREQ("incomplete",
			     text_at(json_of(outcome), "verdict"));
		EXPECT_EQ(1, json_array_size(json_object_get(json_of(outcome),
							     "errors")));
	}
}

TEST(an_incomplete_survey_leads_with_that_and_calls_nothing_safe)
{
	struct outcome outcome =
		SURVEY("--tag-bits 16", PLAIN("a") LA57_REPORT "oops");

	EXPECT_EQ(0,
		  strncmp(outcome.out, "Incomplete: ", strlen("Incomplete: ")));
	outcome = SURVEY("--tag-bits 8", PLAIN("a") LA57_REPORT "oops");
	EXPECT_EQ(2, outcome.status);
	EXPECT_EQ(NULL, strstr(outcome.out, "safe"));
}

TEST(with_nothing_asked_it_describes_the_fleet)
{
	struct outcome outcome =
		RUN(.arguments = "survey -", .input = PLAIN("a") LA57_REPORT);

	EXPECT_EQ(0, outcome.status);
	EXPECT_EQ(NULL, strstr(outcome.out, "safe"));
	EXPECT_TRUE(contains(outcome.out, "2 hosts in 2 classes"));
	EXPECT_TRUE(contains(outcome.out,
			     "high-bits  with --tag-bits 11 --align 8\n"));
	outcome = SURVEY("--json", PLAIN("a"));
	EXPECT_STREQ("nothing asked", text_at(json_of(outcome), "verdict"));
	EXPECT_TRUE(json_is_null(json_object_get(json_of(outcome), "scheme")));
}

TEST(it_shows_how_old_the_reports_are)
{
	const time_t now = time(NULL), hour = 60 * 60;
	char fleet[512];

	/* The second is as old as it looks, less the 10 hours of its zone. */
	snprintf(fleet, sizeof(fleet),
		 REPORT("\"host\": \"old\", \"time\": \"%s\"")
			 REPORT("\"time\": \"%.19s.250-10:00\"")
				 PLAIN("undated"),
		 utc_text(now - 41 * 24 * hour - hour).text,
		 utc_text(now - 13 * hour - hour / 2).text);
	EXPECT_TRUE(contains(SURVEY("", fleet).out,
			     "oldest report is 41 days old (old, "));
	EXPECT_TRUE(contains(
		SURVEY("", fleet).out,
		"the newest 3 hours old.\nThe age of 1 report is not known."));
}

TEST(no_reports_is_an_error)
{
	static const char *const cases[][2] = { { "-", "empty" },
						{ "/dev/zero", "not UTF-8" },
						{ "/no/such",
						  "No such file" } };

	for_each(each, cases) {
		struct outcome outcome =
			RUN(.arguments = "survey", .last_argument = (*each)[0]);

		EXPECT_EQ(2, outcome.status);
		EXPECT_STREQ("", outcome.out);
		EXPECT_TRUE(contains(outcome.err, (*each)[1]));
	}
	EXPECT_EQ(2, SURVEY("", "[]").status);
	EXPECT_TRUE(is_refusal(SURVEY("--csv --html", PLAIN("a")), "only one"));
}

/* Several batches, with an oversized report among them. */
TEST(many_reports_keep_their_lines)
{
	size_t size;
	char *input;
	FILE *stream = open_memstream(&input, &size);
	struct outcome outcome;

	for (int line = 1; line <= 5000; line++) {
		if (line == 3000)
			fprintf(stream, REPORT("\"pad\": \"%*s\""),
				2 * REPORT_MAX_BYTES, "");
		else
			fprintf(stream,
				line == 4999 ? LA57_REPORT : PLAIN("h%d"),
				line);
	}
	fclose(stream);
	outcome = SURVEY("--csv", input);
	EXPECT_STREQ("ptrtag: -:3000: " REPORT_TOO_LARGE "\n", outcome.err);
	EXPECT_TRUE(contains(outcome.out, "\r\n\"big\",\"'-\",4999,,2,"));
	free(input);
}

TEST(usage_and_disagreements)
{
	const json_t *json = json_of(SURVEY(
		"--json",
		PLAIN("a") REPORT(
			"\"host\": \"b\", \"x32\": \"available\", \"disagreements\": {\"lam\": {}}, \"usage\": "
			"{\"processes\": 9, \"high_mappings\": 0, \"lam\": 0, \"tagged_addr_abi\": 0, \"mte\": 0, \"x32\": 2, \"32_bit\": 0}")));
	const json_t *x32 =
		json_object_get(json_object_get(json, "features"), "x32");

	EXPECT_STREQ("1", text_at(json, "usage_known"));
	EXPECT_STREQ("{\"hosts\": 1}", text_at(x32, "have"));
	EXPECT_STREQ("{\"hosts\": 1}", text_at(x32, "unknown"));
	EXPECT_STREQ("{\"hosts\": 1, \"names\": [\"b\"]}", text_at(x32, "use"));
	EXPECT_STREQ("{\"hosts\": 1, \"names\": [\"b\"]}",
		     text_at(json_object_get(json, "disagreements"), "lam"));
}

TEST(names_stay_text)
{
	const char *fleet = PLAIN("=1+\\\"2\\\",\\n\\u001b[2J\\u009b</script>")
		LA57_REPORT LA57_REPORT MTE_REPORT;
	static const char *const forms[] = { "--untagged-heap", "--json",
					     "--csv", "--html" };

	for_each(form, forms) {
		char twice[1024];
		const char *out;

		snprintf(twice, sizeof(twice), "%s%s", fleet, fleet);
		out = RUN(.arguments = "survey -", .last_argument = *form,
			  .input = twice)
			      .out;
		EXPECT_TRUE(contains(out, "[2J"));
		EXPECT_EQ(NULL, strpbrk(out, "\033\x9b"));
	}
	EXPECT_TRUE(contains(
		SURVEY("--csv", fleet).out,
		"\r\n\"'=1+\"\"2\"\",\\x0a\\x1b[2J\\xc2\\x9b</script>\","));
	EXPECT_TRUE(contains(SURVEY("--html", fleet).out, "\\u003c/script>"));
}

TEST_HARNESS_MAIN
