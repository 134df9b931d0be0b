/* SPDX-License-Identifier: GPL-2.0 */
/* A fixture that runs a test once for each kind of failure. */
#ifndef SELFTESTS_FAULT_KINDS_H
#define SELFTESTS_FAULT_KINDS_H

#include <kselftest_harness.h>

#include "faults.h"

/* clang-format off */
/* In a child, whose status then names the line. */
#define REQUIRE(condition) ((condition) ? (void)0 : _exit(__LINE__))

FIXTURE(failing) { char unused; };
FIXTURE_VARIANT(failing) { enum fault_kind kind; };
FIXTURE_VARIANT_ADD(failing, allocation) { FAULT_ALLOCATION };
FIXTURE_VARIANT_ADD(failing, enomem) { FAULT_CALL_ENOMEM };
FIXTURE_VARIANT_ADD(failing, eio) { FAULT_CALL_EIO };
/* clang-format on */

FIXTURE_SETUP(failing)
{
	if (!start_faults(variant->kind))
		SKIP(return, "seccomp cannot notify a supervisor here");
}

FIXTURE_TEARDOWN(failing)
{
}

#endif
