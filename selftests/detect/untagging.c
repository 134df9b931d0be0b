// SPDX-License-Identifier: GPL-2.0
/* Switching hardware untagging on, against real loads and system calls. */
#include <kselftest_harness.h>
#include <pthread.h>
#include <sys/prctl.h>

#include "support/platforms.h"
#include "support/sandbox.h"
#include "support/spawn.h"
#include "support/truth.h"

/* Where MTE is on offer, the top byte takes a promise. */
#define NEEDED                                                   \
	NEEDS(.tag_bits = 4, .align = 8, .hardware_untag = true, \
	      .untagged_heap = feature_works("mte"))

static bool is_on_offer(void)
{
	return true_in_child(opt_in_to_tags);
}

TEST(its_word_is_what_loads_and_system_calls_do)
{
	bool offered = is_on_offer();
	struct ptrtag_untagging result;
	struct ptrtag_scheme s;
	int err;

	EXPECT_EQ(bits_loads_ignore() != 0, !ptrtag_select(NEEDED, &s));
	err = ptrtag_enable_untagging(4, &result);
	TH_LOG("%s", result.reason);
	EXPECT_EQ(offered, !err);
	EXPECT_EQ(bits_loads_ignore(), result.ignored_mask);
	EXPECT_EQ(result.ignored_mask && syscall_takes_tag(BIT(58)),
		  result.syscalls_accept_tags);
	EXPECT_EQ(bits_loads_ignore() != 0, !ptrtag_select(NEEDED, &s));

	/* Loads work under TBI, so only the sysctl can have been in the way. */
	if (!offered) {
		EXPECT_EQ(result.ignored_mask ? -EPERM : -EOPNOTSUPP, err);
		EXPECT_TRUE(
			!result.ignored_mask ||
			contains(result.reason, "abi.tagged_addr_disabled"));
	}
}

#if __SIZEOF_POINTER__ == 8

static void *load_through(void *address)
{
	return (void *)*(volatile uintptr_t *)address;
}

FIXTURE(offered)
{
	struct ptrtag_untagging result;
};

FIXTURE_SETUP(offered)
{
	if (!is_on_offer())
		SKIP(return,
			   "this host has no LAM, tagged-address ABI or pointer masking");
}

FIXTURE_TEARDOWN(offered)
{
}

TEST_F(offered, every_tag_loads_and_stores_unmasked_in_later_threads_too)
{
	uintptr_t *object = malloc(sizeof(*object));
	struct ptrtag_scheme s;

	ASSERT_EQ(0, ptrtag_enable_untagging(4, &self->result));
	ASSERT_EQ(0, ptrtag_select(NEEDED, &s));
	EXPECT_STREQ(self->result.ignored_mask == TOP_BYTE ? "high-byte" :
							     "hw-tag",
		     ptrtag_name(s));

	for (uintptr_t tag = 0; tag <= ptrtag_tag_max(s); tag++) {
		pthread_t thread;
		ptrtag_word w;
		void *loaded;

		ASSERT_TRUE(ptrtag_pack(s, object, tag, &w));
		ASSERT_EQ(w.bits, (uintptr_t)ptrtag_deref(s, w));
		*(volatile uintptr_t *)ptrtag_deref(s, w) = tag + 100;
		ASSERT_EQ(0, pthread_create(&thread, NULL, load_through,
					    ptrtag_deref(s, w)));
		pthread_join(thread, &loaded);
		EXPECT_EQ(tag + 100, (uintptr_t)loaded);
		EXPECT_EQ(object, ptrtag_ptr(s, w));
	}
	/* Asking again is no error, threads or not. */
	EXPECT_EQ(0, ptrtag_enable_untagging(4, &self->result));
	free(object);
}

TEST_F(offered, is_refused_after_a_thread_has_started)
{
	uint64_t before = bits_loads_ignore();
	pthread_t thread;

	ASSERT_EQ(0, pthread_create(&thread, NULL, load_through, &before));
	EXPECT_EQ(-EBUSY, ptrtag_enable_untagging(4, &self->result));
	EXPECT_TRUE(contains(self->result.reason, "threads"));
	EXPECT_EQ(before, bits_loads_ignore());
	pthread_join(thread, NULL);
}

TEST_F(offered, too_many_bits_change_nothing)
{
	uint64_t before = bits_loads_ignore();
	/* RISC-V can ignore 16, but not beside Sv57's addresses. */
	unsigned int bits = width_of(highest_page()) > 47 ? 9 : 17;

	EXPECT_EQ(-ERANGE, ptrtag_enable_untagging(bits, &self->result));
	EXPECT_EQ(before, bits_loads_ignore());
	EXPECT_FALSE(self->result.syscalls_accept_tags);
}

TEST_F(offered, a_sandbox_is_named)
{
	fail_call(NR_TAG_CONTROL, EPERM);
	EXPECT_EQ(-EPERM, ptrtag_enable_untagging(4, &self->result));
	EXPECT_TRUE(contains(self->result.reason, "sandbox"));
}

TEST_F(offered, bits_that_an_allocator_opened_stay_its_own)
{
	struct ptrtag_scheme s;

	ASSERT_TRUE(opt_in_to_tags());
	EXPECT_EQ(0, ptrtag_enable_untagging(4, &self->result));
	EXPECT_EQ(-ERANGE, ptrtag_select(NEEDS(.tag_bits = 4, .align = 8,
					       .hardware_untag = true),
					 &s));
}

#endif

#ifdef __aarch64__

TEST(an_mte_mode_is_kept)
{
	const long mode = PR_MTE_TCF_SYNC | 0xfffeL << PR_MTE_TAG_SHIFT;
	struct ptrtag_untagging result;
	struct ptrtag_scheme s;

	if (!feature_works("mte"))
		SKIP(return, "this host has no MTE");
	ASSERT_EQ(0, prctl(PR_SET_TAGGED_ADDR_CTRL, mode, 0L, 0L, 0L));
	ASSERT_EQ(0, ptrtag_enable_untagging(4, &result));
	EXPECT_EQ(mode | PR_TAGGED_ADDR_ENABLE,
		  prctl(PR_GET_TAGGED_ADDR_CTRL, 0L, 0L, 0L, 0L));
	EXPECT_EQ(-ERANGE, ptrtag_select(NEEDED, &s));
}

#endif

TEST_HARNESS_MAIN
