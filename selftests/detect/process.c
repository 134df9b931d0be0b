// SPDX-License-Identifier: GPL-2.0
/* Detection in an ordinary process, against experiment. */
#include <kselftest_harness.h>
#include <pthread.h>
#include <sys/personality.h>
#include <sys/resource.h>

#include "lib/facts.h"
#include "support/host.h"
#include "support/platforms.h"
#include "support/round-trip.h"
#include "support/sandbox.h"
#include "support/spawn.h"
#include "support/truth.h"

static bool self_check_passes(void (*setup)(void))
{
	struct outcome outcome = RUN(.program = "self-check", .setup = setup);

	if (outcome.status)
		fputs(outcome.out, stderr);
	return !outcome.status;
}

static void limit_stack(rlim_t bytes)
{
	struct rlimit limit;

	getrlimit(RLIMIT_STACK, &limit);
	limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
	if (setrlimit(RLIMIT_STACK, &limit))
		abort();
}

static void unlimited_stack(void)
{
	limit_stack(RLIM_INFINITY);
}

static void small_stack(void)
{
	/* In pages, since the stack starts at a random place in its first one. */
	limit_stack(16 * (rlim_t)sysconf(_SC_PAGESIZE));
}

static void legacy_layout(void)
{
	personality(ADDR_COMPAT_LAYOUT);
}

static void no_randomness(void)
{
	personality(ADDR_NO_RANDOMIZE);
}

static void every_32_bit_personality(void)
{
	personality(PER_LINUX32);
	personality(personality(0xffffffff) | ADDR_LIMIT_3GB |
		    ADDR_LIMIT_32BIT);
}

TEST(a_new_process_is_measured_exactly)
{
	EXPECT_TRUE(self_check_passes(NULL));
}

TEST(under_ulimit_s)
{
	EXPECT_TRUE(self_check_passes(unlimited_stack));
	EXPECT_TRUE(self_check_passes(small_stack));
}

TEST(under_setarch)
{
	EXPECT_TRUE(self_check_passes(legacy_layout));
	EXPECT_TRUE(self_check_passes(no_randomness));
	EXPECT_TRUE(self_check_passes(every_32_bit_personality));
}

TEST(states_match_experiment)
{
	struct ptrtag_facts facts;

	ptrtag_detect(&facts);
	EXPECT_EQ(PTRTAG_WORD_BITS, facts.word_bits);
	EXPECT_EQ(sysconf(_SC_PAGESIZE), facts.page_size);
	EXPECT_EQ(bits_loads_ignore(), facts.ignored_mask);
	EXPECT_EQ(bits_signing_changes(), facts.pac_mask);

	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		const char *name = ptrtag_fact_table[id].name;
		char state[FACT_TEXT_SIZE];

		/* LAM is for 64-bit programs, so only they can try it. */
		if (ptrtag_fact_table[id].type != TYPE_state ||
		    !ptrtag_fact_known(&facts, id) ||
		    (id == FACT_lam && PTRTAG_WORD_BITS == 32))
			continue;
		ptrtag_fact_format(&facts, id, state);
		EXPECT_EQ(feature_works(name), state_is_usable(state))
		TH_LOG("%s is %s", name, state);
	}
}

TEST(a_taken_high_range_does_not_hide_the_width)
{
	void *high = highest_page();
	unsigned int window = true_default_bits();
	struct ptrtag_facts facts;

	/* All that a hint could land in, as far as the kernel will map it. */
	for (unsigned int bit = window; bit < width_of(high); bit++)
		(void)mmap((void *)(uintptr_t)BIT(bit),
			   (size_t)BIT(bit) / 2 + 1, PROT_NONE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE |
				   MAP_FIXED,
			   -1, 0);
	ptrtag_detect(&facts);
	EXPECT_GE(facts.user_bits_max, width_of(high));
}

static pthread_barrier_t start_line;

static void *race(void *bits)
{
	struct ptrtag_facts facts;

	pthread_barrier_wait(&start_line);
	ptrtag_detect(&facts);
	*(unsigned int *)bits = facts.user_bits_max;
	return NULL;
}

static bool racing_threads_agree(void)
{
	unsigned int bits[8], truth;
	pthread_t threads[ARRAY_SIZE(bits)];
	bool agree = true;

	pthread_barrier_init(&start_line, NULL, ARRAY_SIZE(bits));
	for (size_t i = 0; i < ARRAY_SIZE(bits); i++)
		if (pthread_create(&threads[i], NULL, race, &bits[i]))
			abort();
	for_each(thread, threads)
		pthread_join(*thread, NULL);
	truth = width_of(highest_page());
	for_each(found, bits)
		agree &= *found == truth;
	return agree;
}

TEST(racing_threads)
{
	for (int i = 0; i < 10; i++)
		ASSERT_TRUE(true_in_child(racing_threads_agree));
}

static void read_maps(char *text, size_t size)
{
	FILE *maps = fopen("/proc/self/maps", "r");

	if (!maps)
		abort();
	text[fread(text, 1, size - 1, maps)] = '\0';
	fclose(maps);
}

/* No fork, no signal handler, no foreign ABI, and nothing left behind. */
TEST(is_a_good_guest)
{
	static char before[1 << 14], after[1 << 14];
	const long allowed[] = {
		NR_MMAP,
		SYS_munmap,
		SYS_madvise,
		NR_TAG_CONTROL,
		SYS_uname,
		SYS_openat,
		SYS_read,
		SYS_close,
		258 /* riscv_hwprobe */,
		/* For this test itself. */
		SYS_write,
		SYS_exit_group,
		SYS_brk,
#ifdef SYS_newfstatat
		SYS_newfstatat,
#endif
#ifdef SYS_fstat
		SYS_fstat,
#endif
		SYS_statx,
	};
	struct ptrtag_facts facts;
	struct ptrtag_scheme s;

	read_maps(before, sizeof(before));
	read_maps(before, sizeof(before));
	forbid_foreign_abis(0);
	kill_unless_one_of(allowed, ARRAY_SIZE(allowed));

	errno = EDOM;
	ptrtag_detect(&facts);
	if (!ptrtag_select(NEEDS(.tag_bits = 4, .align = 8), &s)) {
		EXPECT_EQ(EDOM, errno);
	}
	read_maps(after, sizeof(after));
	EXPECT_STREQ(before, after);
	EXPECT_NE(0, facts.user_bits_max);
}

#if PROBING_LEAVES_A_TRACE

TEST(maps_nothing)
{
	const long allowed[] = { SYS_uname,	SYS_openat, SYS_read,
				 SYS_close,	SYS_prctl,  SYS_write,
				 SYS_exit_group };
	struct ptrtag_facts facts;

	kill_unless_one_of(allowed, ARRAY_SIZE(allowed));
	ptrtag_detect(&facts);
	EXPECT_NE(0, facts.user_bits_max);
	EXPECT_NE(0, facts.user_bits_default);
}

#endif

TEST(low_bits_need_no_system_call)
{
	const long allowed[] = { SYS_write, SYS_exit_group };
	struct ptrtag_scheme s;

	kill_unless_one_of(allowed, ARRAY_SIZE(allowed));
	EXPECT_EQ(0, ptrtag_select(NEEDS(.tag_bits = 3, .align = 8), &s));
}

#if __SIZEOF_POINTER__ == 8

static uint64_t heap_tag_mask(void)
{
	struct ptrtag_facts facts;

	ptrtag_detect(&facts);
	return facts.heap_tag_mask;
}

TEST(bits_that_someone_else_opened_are_taken)
{
	/* Also when that happens after a first detection. */
	ASSERT_EQ(feature_works("mte") ? MTE_TAG_BITS : 0, heap_tag_mask());
	if (!opt_in_to_tags())
		SKIP(return,
			   "this host has no LAM, tagged-address ABI or pointer masking");
	EXPECT_EQ(bits_loads_ignore(), heap_tag_mask());
}

TEST(opened_bits_stay_taken_when_a_filter_hides_them)
{
	const int errors[] = { EPERM, ENOSYS, EINVAL, ENOMEM, 0 };

	if (!opt_in_to_tags())
		SKIP(return,
			   "this host has no LAM, tagged-address ABI or pointer masking");
	for_each(error, errors) {
		uint64_t opened = bits_loads_ignore();
		int status = -1;

		if (!fork()) {
			fail_call(NR_TAG_CONTROL, *error);
			_exit((heap_tag_mask() & opened) != opened);
		}
		wait(&status);
		EXPECT_EQ(0, status) TH_LOG("errno %d", *error);
	}
}

#endif

#if (defined(__riscv) && __riscv_xlen == 64) || defined(__s390x__)

/* What the manual says of the promise there. */
TEST(a_full_window_spills_upward_and_packing_then_fails)
{
	unsigned int window = true_default_bits();
	struct ptrtag_scheme s;
	ptrtag_word w;
	void *p;

	if (width_of(highest_page()) == window)
		SKIP(return, "this host has no addresses above the window");
	ASSERT_EQ(0, ptrtag_select(NEEDS(.tag_bits = 64 - window,
					 .addresses = PTRTAG_ADDRESSES_DEFAULT),
				   &s));
	do
		p = mmap(NULL, BIT(window - 2), PROT_NONE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	while (width_of(p) <= window);
	ASSERT_NE(MAP_FAILED, p);
	EXPECT_FALSE(ptrtag_pack(s, p, 0, &w));
}

#endif

#ifdef __aarch64__

static void *allocate_with_a_tag(void *object)
{
	return opt_in_to_mte() ? (void *)((uintptr_t)object | 10UL << 56) :
				 NULL;
}

TEST(a_scheme_holds_the_tags_of_a_worker_that_starts_later)
{
	static uint64_t object;
	struct ptrtag_scheme s;
	pthread_t thread;
	ptrtag_word w;
	void *tagged;

	if (!feature_works("mte"))
		SKIP(return, "this host has no MTE");
	ASSERT_EQ(0, ptrtag_select(NEEDS(.tag_bits = 7, .align = 8), &s));
	ASSERT_EQ(0,
		  pthread_create(&thread, NULL, allocate_with_a_tag, &object));
	pthread_join(thread, &tagged);
	ASSERT_NE(NULL, tagged);
	EXPECT_TRUE(ptrtag_pack(s, tagged, 127, &w));
}

TEST(a_promise_frees_mte_s_bits_until_checks_are_on)
{
	const struct ptrtag_needs *needs =
		NEEDS(.tag_bits = 8, .untagged_heap = true);

	if (!feature_works("mte"))
		SKIP(return, "this host has no MTE");
	EXPECT_EQ(-ERANGE,
		  ptrtag_verify(PTRTAG_HIGH_BYTE, NEEDS(.tag_bits = 8)));
	EXPECT_EQ(0, ptrtag_verify(PTRTAG_HIGH_BYTE, needs));
	ASSERT_TRUE(opt_in_to_mte());
	EXPECT_EQ(-ERANGE, ptrtag_verify(PTRTAG_HIGH_BYTE, needs));
}

TEST(an_mte_mode_does_not_hide_a_top_byte_allocator)
{
	if (!feature_works("mte"))
		SKIP(return, "this host has no MTE");
	ASSERT_TRUE(opt_in_to_mte());
	EXPECT_EQ(TOP_BYTE, heap_tag_mask());
}

#endif

TEST_HARNESS_MAIN
