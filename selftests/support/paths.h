/* SPDX-License-Identifier: GPL-2.0 */
/* The fixture `path`, which runs a test on each scan path of this architecture. */
#ifndef SELFTESTS_PATHS_H
#define SELFTESTS_PATHS_H

#include <kselftest_harness.h>

#include "lib/util.h"

/* clang-format off */
FIXTURE(path) {};
FIXTURE_VARIANT(path) { const char *name; };
FIXTURE_VARIANT_ADD(path, portable) { "portable" };
#if defined(__x86_64__) && __SIZEOF_POINTER__ == 8
FIXTURE_VARIANT_ADD(path, avx2) { "avx2" };
FIXTURE_VARIANT_ADD(path, avx512) { "avx512" };
#define CPU_HAS(name)                                                          \
	(!strcmp(name, "avx2") ? __builtin_cpu_supports("avx2") :              \
	 strcmp(name, "avx512") != 0 || __builtin_cpu_supports("avx512vl"))
#else
#define CPU_HAS(name) true
#endif
#ifdef __aarch64__
FIXTURE_VARIANT_ADD(path, neon) { "neon" };
#endif
/* clang-format on */

FIXTURE_SETUP(path)
{
	if (!CPU_HAS(variant->name)) {
		ASSERT_EQ(-ENOTSUP, ptrtag_scan_force(variant->name));
		SKIP(return, "this CPU has no %s", variant->name);
	}
	ASSERT_EQ(0, ptrtag_scan_force(variant->name));
	ASSERT_STREQ(variant->name, ptrtag_scan_path());
}

FIXTURE_TEARDOWN(path)
{
}

#endif
