// SPDX-License-Identifier: GPL-2.0
/* Detection where it is hindered: the answer is exact, or else unknown. */
#include <kselftest_harness.h>

#include "support/host.h"
#include "support/platforms.h"
#include "support/round-trip.h"
#include "support/sandbox.h"
#include "support/truth.h"

enum hindrance {
	FAIL_MMAP,
	FAIL_NOREPLACE,
	FAIL_LONG_MMAP,
	FAIL_PRCTL,
	FAIL_OPEN,
	ULIMIT_V
};

FIXTURE(hindered)
{
	void *high;
	unsigned int window;
};

FIXTURE_VARIANT(hindered)
{
	enum hindrance hindrance;
	int error;
};

#define CASE(name, ...)                     \
	FIXTURE_VARIANT_ADD(hindered, name) \
	{                                   \
		__VA_ARGS__                 \
	}
CASE(mmap_eperm, FAIL_MMAP, EPERM);
CASE(mmap_enomem, FAIL_MMAP, ENOMEM);
CASE(mmap_eexist, FAIL_MMAP, EEXIST);
CASE(mmap_fake_success, FAIL_MMAP, 0);
CASE(noreplace_einval, FAIL_NOREPLACE, EINVAL);
CASE(noreplace_enomem, FAIL_NOREPLACE, ENOMEM);
CASE(long_mmap_enomem, FAIL_LONG_MMAP, ENOMEM);
CASE(prctl_eperm, FAIL_PRCTL, EPERM);
CASE(prctl_einval, FAIL_PRCTL, EINVAL);
CASE(open_eacces, FAIL_OPEN, EACCES);
CASE(open_fake_success, FAIL_OPEN, 0);
CASE(ulimit_v, ULIMIT_V, 0);

FIXTURE_SETUP(hindered)
{
	self->high = highest_page();
	self->window = true_default_bits();

	switch (variant->hindrance) {
	case FAIL_MMAP:
		fail_call(NR_MMAP, variant->error);
		break;
	case FAIL_NOREPLACE:
		fail_call_with_bits(NR_MMAP, 3, MAP_FIXED_NOREPLACE,
				    variant->error);
		break;
	case FAIL_LONG_MMAP:
		fail_call_with_bits(NR_MMAP, 1, ~0x1ffffU, variant->error);
		break;
	case FAIL_PRCTL:
		fail_call(NR_TAG_CONTROL, variant->error);
		break;
	case FAIL_OPEN:
		fail_call(SYS_openat, variant->error);
		break;
	case ULIMIT_V:
		exhaust_address_space();
		break;
	}
}

FIXTURE_TEARDOWN(hindered)
{
}

TEST_F(hindered, never_under_reports)
{
	bool mmap_works = variant->hindrance != FAIL_MMAP &&
			  variant->hindrance != ULIMIT_V;
	struct ptrtag_facts facts;

	EXPECT_GE(widest_tag_that_round_trips(self->high), 3);
	ptrtag_detect(&facts);
	if (facts.user_bits_default) {
		EXPECT_GE(facts.user_bits_default, self->window);
	}
	/* EEXIST passes for proof of a wide range, which errs on the safe side. */
	if (variant->error == EEXIST) {
		EXPECT_GE(facts.user_bits_max ?: 64, width_of(self->high));
	} else if (facts.user_bits_max || mmap_works || module_is_loaded()) {
		EXPECT_EQ(width_of(self->high), facts.user_bits_max);
	}
}

/* For 8-aligned pointers. Beside MTE: 4 above it and 3 low, or those below it. */
static int most_tag_bits(const void *highest)
{
	int width = (int)width_of(highest);

	if (feature_works("mte"))
		return 56 - width > 7 ? 56 - width : 7;
	return (int)PTRTAG_WORD_BITS + 3 - width;
}

#if __SIZEOF_POINTER__ == 8

TEST(without_mmap_the_module_serves_or_the_choice_is_conservative)
{
	int bits = module_is_loaded() || PROBING_LEAVES_A_TRACE ?
			   most_tag_bits(highest_page()) :
			   3;
	static uint64_t object;

	fail_call(NR_MMAP, EPERM);
	EXPECT_EQ(bits, widest_tag_that_round_trips(&object));
}

#endif

TEST(needs_neither_proc_nor_sys)
{
	void *high = highest_page();
	int bits = most_tag_bits(high);

	if (!hide_directory("/sys") || !hide_directory("/proc"))
		SKIP(return, "no privilege to make a mount namespace");
	EXPECT_EQ(bits, widest_tag_that_round_trips(high));
}

TEST_HARNESS_MAIN
