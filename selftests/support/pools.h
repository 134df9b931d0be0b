/* SPDX-License-Identifier: GPL-2.0 */
/* What the pool's tests share. */
#ifndef SELFTESTS_POOLS_H
#define SELFTESTS_POOLS_H

#include "lib/util.h"

#define MIB (UINT64_C(1) << 20)
#define OPTIONS(...) (&(const struct ptrtag_pool_options){ __VA_ARGS__ })

#endif
