// SPDX-License-Identifier: GPL-2.0
/* Detection, with each of its system calls failing once. */
#include <ptrtag.h>

#include "lib/util.h"
#include "support/fault-kinds.h"
#include "support/spawn.h"
#include "support/truth.h"

static struct ptrtag_facts clean;
static void *high;

static bool is_no_narrower(unsigned int bits, unsigned int truth)
{
	return !bits || bits >= truth;
}

static void detect(void)
{
	struct ptrtag_facts facts;

	arm_fault();
	ptrtag_detect(&facts);
	REQUIRE(is_no_narrower(facts.user_bits_max, clean.user_bits_max));
	REQUIRE(is_no_narrower(facts.user_bits_default,
			       clean.user_bits_default));
	REQUIRE(!(clean.heap_tag_mask & ~facts.heap_tag_mask));
	for (unsigned int bits = 4; bits < 32; bits += 6) {
		const struct ptrtag_needs needs = { .tag_bits = bits,
						    .align = 8 };
		struct ptrtag_scheme s;

		REQUIRE(ptrtag_select(&needs, &s) || ptrtag_fits(s, high, 0));
	}
	_exit(0);
}

/* In a child, so that the jobs inherit nothing that the library remembers. */
static void detect_cleanly(void)
{
	ptrtag_detect(&clean);
	_exit(write(STDOUT_FILENO, &clean, sizeof(clean)) != sizeof(clean));
}

TEST_F(failing, detection_never_under_reports)
{
	const struct outcome reference = RUN(.setup = detect_cleanly);

	ASSERT_EQ(0, reference.status);
	memcpy(&clean, reference.out, sizeof(clean));
	high = highest_page();
	while (has_more_faults()) {
		EXPECT_EQ(0, RUN(.setup = detect).status)
		TH_LOG("%s", last_fault());
	}
	/* It allocates nothing. */
	EXPECT_EQ(variant->kind != FAULT_ALLOCATION, faults_so_far() > 0);
}

TEST_HARNESS_MAIN
