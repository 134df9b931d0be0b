/* SPDX-License-Identifier: MIT */
/* Passing values as arguments: a fat one takes two registers. */
#ifndef PTRTAG_BENCH_CALLS_H
#define PTRTAG_BENCH_CALLS_H

#include "values.h"

/* Each sums the first field of the objects with tag 1. */
extern const struct passes call7_passes, call8_passes;

#endif
