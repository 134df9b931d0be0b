// SPDX-License-Identifier: MIT
/* A switch for each shape, to be compiled with a profile of that shape. */
#include "cases.h"

#ifndef WAYS_NAME
#define WAYS_NAME plain_profiled
#endif

#ifdef UNAVAILABLE
pass_fn *const WAYS_NAME[NR_SHAPES];
#else
#define DEFINE(n, mix) DEFINE_SWITCH(switch_##n##_##mix, n)
#define LIST(n, mix) switch_##n##_##mix,

EACH_SHAPE(DEFINE)

pass_fn *const WAYS_NAME[NR_SHAPES] = { EACH_SHAPE(LIST) };
#endif
