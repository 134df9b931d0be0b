// SPDX-License-Identifier: GPL-2.0
/* The pool against the kernel: memory, limits, and large address ranges. */
#include <kselftest_harness.h>
#include <signal.h>
#include <sys/resource.h>

#include "support/host.h"
#include "support/pools.h"
#include "support/sandbox.h"
#include "support/spawn.h"
#include "support/truth.h"

#define NOBODY 65534

static struct ptrtag_pool pool;

static uint64_t resident_bytes(void)
{
	return resident_part(&pool, 64 * MIB);
}

static void use(uint64_t bytes)
{
	for (; bytes; bytes -= 1024)
		*(volatile char *)ptrtag_pool_alloc(&pool, 1024) = 1;
}

static void limit(int resource, uint64_t bytes)
{
	if (setrlimit(resource,
		      &(struct rlimit){ (rlim_t)bytes, (rlim_t)bytes }))
		abort();
}

/* Whether the mapping at @p has that word in its VmFlags. */
static bool has_flag(const void *p, const char *flag)
{
	FILE *smaps = fopen("/proc/self/smaps", "r");
	bool inside = false, found = false;
	char line[512], *dash;

	while (fgets(line, sizeof(line), smaps)) {
		uint64_t start = strtoull(line, &dash, 16);

		if (*dash == '-')
			inside = (uintptr_t)p >= start &&
				 (uintptr_t)p < strtoull(dash + 1, NULL, 16);
		found |= inside && !strncmp(line, "VmFlags:", 8) &&
			 strstr(line, flag);
	}
	fclose(smaps);
	return found;
}

TEST(a_small_pool_stays_small_and_memory_can_be_given_back)
{
	char *large;

	ASSERT_EQ(0, ptrtag_pool_init(&pool, NULL));
	use(128 << 10);
	EXPECT_LE(resident_bytes(), 256 << 10);

	large = memset(ptrtag_pool_alloc(&pool, 16 * MIB), 1, 16 * MIB);
	ptrtag_pool_free(&pool, large, 16 * MIB);
	ptrtag_pool_trim(&pool);
	EXPECT_LT(resident_bytes(), MIB);
	EXPECT_GE(large, (char *)ptrtag_pool_alloc(&pool, 16 * MIB));

	use(8 * MIB);
	ptrtag_pool_reset(&pool);
	ptrtag_pool_trim(&pool);
	EXPECT_EQ(0, resident_bytes());
	use(MIB);
}

TEST(a_large_pool_asks_for_huge_pages_unless_told_not_to)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
#ifdef __powerpc64__
	size_t far = 32 * MIB;
#else
	size_t far = 2 * page * (page / 8);
#endif

	if (access("/sys/kernel/mm/transparent_hugepage", F_OK))
		SKIP(return, "this kernel has no transparent huge pages");
	ASSERT_EQ(0, ptrtag_pool_init(&pool, NULL));
	EXPECT_TRUE(has_flag(pool.space.base + page, " nh"));
	EXPECT_TRUE(has_flag(pool.space.base + far, " hg"));
	EXPECT_EQ(0, (uintptr_t)pool.space.base % (far / 2));
	ptrtag_pool_destroy(&pool);
	ASSERT_EQ(0, ptrtag_pool_init(&pool,
				      OPTIONS(.pages = PTRTAG_PAGES_SMALL)));
	EXPECT_TRUE(has_flag(pool.space.base + far, " nh"));
}

TEST_SIGNAL(following_a_null_reference_faults, SIGSEGV)
{
	ASSERT_EQ(0, ptrtag_pool_init(&pool,
				      OPTIONS(.size = MIB, .prefault = true)));
	limit(RLIMIT_CORE, 0);
	((volatile char *)ptrtag_ref_ptr(pool.space, (ptrtag_ref){ 0 }))[100] =
		1;
}

TEST(a_prefaulted_pool_makes_no_system_call_and_takes_no_fault)
{
	const long allowed[] = { SYS_getrusage, SYS_write, SYS_exit_group };
	struct rusage before, after;

	ASSERT_EQ(0, ptrtag_pool_init(&pool, OPTIONS(.size = 4 * MIB,
						     .prefault = true)));
	kill_unless_one_of(allowed, ARRAY_SIZE(allowed));
	/* The code itself has to be paged in once. */
	use(128 << 10);
	getrusage(RUSAGE_SELF, &before);
	getrusage(RUSAGE_SELF, &after);
	getrusage(RUSAGE_SELF, &before);
	use(3 * MIB);
	getrusage(RUSAGE_SELF, &after);
	EXPECT_EQ(before.ru_minflt, after.ru_minflt);
}

TEST(locking_works_within_ulimit_l_and_names_it_beyond)
{
	/* Root may lock any amount. */
	limit(RLIMIT_MEMLOCK, MIB);
	ASSERT_TRUE(geteuid() || !setuid(NOBODY));
	EXPECT_EQ(-ENOMEM, ptrtag_pool_init(&pool, OPTIONS(.size = 2 * MIB,
							   .lock = true)));
	EXPECT_TRUE(
		contains(pool.error, "ulimit -l (RLIMIT_MEMLOCK) is 1024 KiB"));
	ASSERT_EQ(0, ptrtag_pool_init(&pool,
				      OPTIONS(.size = MIB / 2, .lock = true)));
	EXPECT_TRUE(has_flag(ptrtag_pool_alloc(&pool, 8), " lo"));
}

TEST(ulimit_v_is_named_and_a_pool_that_fits_works)
{
	limit(RLIMIT_AS, 512 * MIB);
	EXPECT_EQ(-ENOMEM, ptrtag_pool_init(&pool, OPTIONS(.size = 600 * MIB)));
	EXPECT_TRUE(
		contains(pool.error, "ulimit -v (RLIMIT_AS) is 524288 KiB"));
	ASSERT_EQ(0, ptrtag_pool_init(&pool, NULL));
	EXPECT_EQ(256 * MIB, pool.space.size);
	ptrtag_pool_destroy(&pool);
	ASSERT_EQ(0, ptrtag_pool_init(&pool, OPTIONS(.size = 256 * MIB)));
	use(MIB);
}

TEST(the_default_size_fits_the_host_at_every_granularity)
{
	for (unsigned int granularity = 1; granularity <= 65536;
	     granularity *= 2) {
		ASSERT_EQ(0,
			  ptrtag_pool_init(&pool,
					   OPTIONS(.granularity = granularity)))
		TH_LOG("%s", pool.error);
		EXPECT_GE(pool.space.size, BIT(30));
		use(16 << 10);
		ptrtag_pool_destroy(&pool);
	}
}

TEST(mlockall_is_named)
{
	limit(RLIMIT_MEMLOCK, 8 * MIB);
	ASSERT_TRUE(geteuid() || !setuid(NOBODY));
	ASSERT_EQ(0, mlockall(MCL_FUTURE));
	EXPECT_EQ(-ENOMEM, ptrtag_pool_init(&pool, NULL));
	EXPECT_TRUE(contains(pool.error, "mlockall(MCL_FUTURE)"));
}

TEST(ulimit_d_is_named_when_it_stops_growth)
{
	limit(RLIMIT_DATA, 64 * MIB);
	ASSERT_EQ(0, ptrtag_pool_init(&pool, NULL));
	EXPECT_EQ(NULL, ptrtag_pool_alloc(&pool, 128 * MIB));
	EXPECT_EQ(ENOMEM, errno);
	EXPECT_TRUE(contains(pool.error, "ulimit -d"));
	EXPECT_NE(NULL, ptrtag_pool_alloc(&pool, 40 * MIB));
}

#ifndef __s390x__ /* whose address space grows to fit */

TEST(an_address_space_that_is_too_small_is_named)
{
	unsigned int bits = PTRTAG_WORD_BITS == 64 ? true_default_bits() : 32;
	char words[32];

	snprintf(words, sizeof(words), "%u-bit address space", bits);
	EXPECT_EQ(-ENOMEM,
		  ptrtag_pool_init(
			  &pool, OPTIONS(.size = BIT(width_of(highest_page())),
					 .wide = true)));
	EXPECT_TRUE(contains(pool.error, words));
}

#endif

/* The next three change the kernel's settings, so only a guest runs them. */
#define IN_A_GUEST()           \
	if (!expected("arch")) \
	SKIP(return, "this host is not one of the test guests")

TEST(strict_overcommit_is_named)
{
	void *p;

	IN_A_GUEST();
	write_file("/proc/sys/vm/overcommit_memory", "2");
	EXPECT_EQ(0, ptrtag_pool_init(&pool, NULL));
	p = ptrtag_pool_alloc(&pool, (size_t)sysconf(_SC_PHYS_PAGES) *
					     (size_t)sysconf(_SC_PAGESIZE));
	write_file("/proc/sys/vm/overcommit_memory", "0");
	EXPECT_EQ(NULL, p);
	EXPECT_TRUE(contains(pool.error, "vm.overcommit_memory"));
}

TEST(prefaulting_past_a_cgroup_s_limit_is_refused)
{
	IN_A_GUEST();
	if (access("/sys/fs/cgroup", F_OK))
		SKIP(return, "this kernel has no cgroups");
	enter_a_small_cgroup();
	EXPECT_EQ(-ENOMEM, ptrtag_pool_init(&pool, OPTIONS(.size = 32 * MIB,
							   .prefault = true)));
	EXPECT_TRUE(contains(pool.error, "cgroup"));
	EXPECT_EQ(0, ptrtag_pool_init(&pool, OPTIONS(.size = 8 * MIB,
						     .prefault = true)));
}

TEST(hugetlb_pages_are_used_if_set_aside_and_named_if_not)
{
	const struct ptrtag_pool_options *options =
		OPTIONS(.size = 2 * MIB, .pages = PTRTAG_PAGES_HUGETLB);

	IN_A_GUEST();
	EXPECT_EQ(-ENOMEM, ptrtag_pool_init(&pool, options));
	EXPECT_TRUE(contains(pool.error, "vm.nr_hugepages"));
	if (access("/sys/kernel/mm/hugepages", F_OK))
		SKIP(return, "this host has no hugetlb pages");
	write_file("/proc/sys/vm/nr_hugepages", "8");
	ASSERT_EQ(0, ptrtag_pool_init(&pool, options));
	use(MIB);
	EXPECT_TRUE(has_flag(ptrtag_pool_alloc(&pool, 8), " ht"));
	EXPECT_TRUE(has_flag(pool.space.base, " mr") &&
		    !has_flag(pool.space.base, " rd"));
	ptrtag_pool_destroy(&pool);
	write_file("/proc/sys/vm/nr_hugepages", "0");
}

#if __SIZEOF_POINTER__ == 8

TEST(an_offset_never_wraps)
{
	const struct ptrtag_pool_options *options =
		OPTIONS(.size = 5 * BIT(30), .granularity = 1, .wide = true,
			.pages = PTRTAG_PAGES_SMALL);
	size_t piece = 64 * MIB, reached = 0;
	ptrtag_ref ref, last = { 0 };
	char *beyond;

	ASSERT_EQ(0, ptrtag_pool_init(&pool, options));
	for (; (ref = ptrtag_ref_alloc(&pool, piece)).bits;
	     last = ref, reached++) {
		ASSERT_GT(ref.bits, last.bits);
	}
	EXPECT_EQ(BIT(32) / piece, reached);
	EXPECT_TRUE(contains(pool.error, "past what references reach"));
	beyond = ptrtag_pool_alloc(&pool, piece);
	ASSERT_NE(NULL, beyond);
	EXPECT_FALSE(ptrtag_compress(pool.space, beyond, &ref));
}

FIXTURE(layout){};
FIXTURE_SETUP(layout)
{
}
FIXTURE_TEARDOWN(layout)
{
}

FIXTURE_VARIANT(layout)
{
	unsigned int granularity, space_bits, free_bits;
};

#define LAYOUT(number, ...)                 \
	FIXTURE_VARIANT_ADD(layout, number) \
	{                                   \
		__VA_ARGS__                 \
	}
LAYOUT(n1, 1, 48, 16);
LAYOUT(n2, 8, 47, 20);
LAYOUT(n3, 8, 43, 24);
LAYOUT(n4, 8, 39, 28);
LAYOUT(n5, 128, 47, 24);
LAYOUT(n6, 128, 39, 32);
LAYOUT(n7, 64, 30, 40);

TEST_F(layout, stores_and_loads_real_objects)
{
	struct ptrtag_needs needs = { .tag_bits = variant->free_bits,
				      .align = variant->granularity };
	/* The whole space, or as much of it as this process can reserve. */
	unsigned int most = true_default_bits() - 2,
		     bits = variant->space_bits < most ? variant->space_bits :
							 most;
	struct ptrtag_scheme s, own;
	char arguments[96], *top;
	uint64_t *object;
	ptrtag_word w;

	ASSERT_EQ(0, ptrtag_pool_init(
			     &pool, OPTIONS(.size = BIT(bits),
					    .granularity = variant->granularity,
					    .wide = true)));
	EXPECT_EQ(bits, ptrtag_pool_bits(pool.space));
	object = ptrtag_pool_alloc(&pool, sizeof(*object));

	/* Without a pool where the process's own addresses are narrow enough. */
	EXPECT_EQ(width_of(highest_page()) <= variant->space_bits &&
			  !feature_works("mte"),
		  !ptrtag_select(&needs, &own));
	if (!ptrtag_select(&needs, &own)) {
		ASSERT_TRUE(ptrtag_pack(own, object, ptrtag_tag_max(own), &w));
		EXPECT_EQ(object, ptrtag_ptr(own, w));
	}

	needs.pool_bits = variant->space_bits;
	ASSERT_EQ(0, ptrtag_select(&needs, &s));
	EXPECT_STREQ("high-bits", ptrtag_name(s));
	ASSERT_TRUE(ptrtag_pack_offset(s, pool.space, object, ptrtag_tag_max(s),
				       &w));
	*(uint64_t *)ptrtag_offset_ptr(s, pool.space, w) = 42;
	EXPECT_EQ(42, *object);
	EXPECT_EQ(BIT(variant->free_bits) - 1, ptrtag_tag(s, w));

	top = pool.space.base + pool.space.size - variant->granularity;
	ASSERT_TRUE(ptrtag_pack_offset(s, pool.space, top, 1, &w));
	EXPECT_EQ(top, ptrtag_offset_ptr(s, pool.space, w));
	EXPECT_FALSE(ptrtag_pack_offset(s, pool.space, &w, 1, &w));
	needs.tag_bits++;
	EXPECT_EQ(-ERANGE, ptrtag_select(&needs, &s));

	snprintf(arguments, sizeof(arguments),
		 "choose --pool-bits %u --align %u --tag-bits %u",
		 variant->space_bits, variant->granularity, variant->free_bits);
	EXPECT_TRUE(contains(RUN(.arguments = arguments).out,
			     variant->space_bits < true_default_bits() ?
				     "offset  tttttttt tttttttt" :
				     "needs room for a pool"));
}

TEST(the_largest_pool_that_is_called_safe_can_be_made)
{
	struct ptrtag_needs needs = { .pool_bits = 63 };
	struct ptrtag_facts facts;
	struct ptrtag_scheme s;

	ptrtag_detect(&facts);
	while (ptrtag_choose(&facts, &needs, &s))
		needs.pool_bits--;
	EXPECT_EQ(true_default_bits() - 1, needs.pool_bits);
	EXPECT_EQ(0,
		  ptrtag_pool_init(&pool, OPTIONS(.size = BIT(needs.pool_bits),
						  .wide = true)));
}

#endif

TEST_HARNESS_MAIN
