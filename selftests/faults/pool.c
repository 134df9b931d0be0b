// SPDX-License-Identifier: GPL-2.0
/* The pool, with each of its system calls and allocations failing once. */
#include <ptrtag.h>

#include "lib/util.h"
#include "support/fault-kinds.h"
#include "support/spawn.h"

/* A failure names its cause, and the same call then works. */
#define INSIST(pool, succeeded) \
	REQUIRE((succeeded) || (*(pool).error && errno && (succeeded)))

static void use_pool(const struct ptrtag_pool_options *options)
{
	static struct ptrtag_pool pool, other;
	const size_t size = (size_t)options->size / 16;
	char *objects[8];

	INSIST(pool, !ptrtag_pool_init(&pool, options));
	INSIST(other, !ptrtag_pool_share(&other, &pool));
	for (int round = 0; round < 2; round++) {
		for_each(object, objects) {
			INSIST(other,
			       (*object = ptrtag_pool_alloc(&other, size)));
			(*object)[0] = (*object)[size - 1] =
				(char)(object - objects);
		}
		ptrtag_pool_free(&pool, objects[7], size);
		ptrtag_pool_trim(&pool);
		for (char i = 0; i < 7; i++)
			REQUIRE(objects[+i][0] == i &&
				objects[+i][size - 1] == i);
		ptrtag_pool_reset(&pool);
		ptrtag_pool_trim(&pool);
	}
	ptrtag_pool_destroy(&other);
	ptrtag_pool_destroy(&pool);
}

static void use_pools(void)
{
	static const struct ptrtag_pool_options options[] = {
		{ .size = 32 << 20 },
		{ .size = 4 << 20, .pages = PTRTAG_PAGES_SMALL, .debug = 1 },
		{ .size = 1 << 20, .prefault = 1 },
		{ .size = 1 << 20, .lock = 1 },
	};

	arm_fault();
	for_each(each, options)
		use_pool(each);
	_exit(0);
}

TEST_F(failing, a_pool_says_why_and_recovers)
{
	while (has_more_faults()) {
		EXPECT_EQ(0, RUN(.setup = use_pools).status)
		TH_LOG("%s", last_fault());
	}
	EXPECT_GT(faults_so_far(), 2);
}

TEST_HARNESS_MAIN
