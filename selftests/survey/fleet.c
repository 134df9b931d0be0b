// SPDX-License-Identifier: GPL-2.0
/* The example reports are these guests', and what a survey of them picks works in each. */
#include <kselftest_harness.h>

#include "host/report.h"
#include "support/act.h"
#include "support/round-trip.h"
#include "support/truth.h"

TEST(this_guest_is_in_the_examples)
{
	struct report stored, live;
	struct error error;
	char path[128];

	NEED_ANY_GUEST();
	snprintf(path, sizeof(path), "fleet/%s.json", getenv("GUEST"));
	ASSERT_TRUE(report_load(&stored, path, &error));
	report_this_host(&live, true);
	for_each_host_fact(id) {
		char was[FACT_TEXT_SIZE], is[FACT_TEXT_SIZE];

		EXPECT_STREQ(ptrtag_fact_format(&stored.found.facts, id, was),
			     ptrtag_fact_format(&live.found.facts, id, is));
	}
}

/* With as many tag bits as the fleet allows. Returns how many, or -1. */
static int round_trip_fleets_scheme(const char *fleet)
{
	struct ptrtag_needs needs = { .align = 8 };
	char arguments[64];
	struct ptrtag_scheme s;
	const json_t *json;

	json = json_of(RUN(.arguments = "survey --json --align 8",
			   .last_argument = fleet));
	needs.tag_bits = (unsigned int)json_integer_value(
		json_object_get(json, "max_tag_bits"));
	snprintf(arguments, sizeof(arguments),
		 "survey --json --align 8 --tag-bits %u", needs.tag_bits);
	json = json_of(RUN(.arguments = arguments, .last_argument = fleet));
	s = ptrtag_layout(ptrtag_kind_by_name(text_at(json, "scheme")), &needs);
	return s.kind && real_pointers_survive(s, highest_page()) ? s.tag_bits :
								    -1;
}

TEST(the_whole_fleets_scheme_works_here)
{
	NEED_ANY_GUEST();
	EXPECT_EQ(3, round_trip_fleets_scheme("fleet"));
}

TEST(the_64_bit_fleets_scheme_works_here)
{
	NEED_GUEST(PTRTAG_WORD_BITS == 64,
		   "a 32-bit process has no width to probe");
	NEED(width_of(highest_page()) < 64, "this host has no spare high bits");
	EXPECT_EQ(7, round_trip_fleets_scheme("fleet-64.jsonl"));
}

TEST_HARNESS_MAIN
