/* SPDX-License-Identifier: MIT */
#ifndef PTRTAG_BENCH_REAL_CALL_H
#define PTRTAG_BENCH_REAL_CALL_H

/* A call by the ABI: not inlined, and its arguments not rearranged. */
#ifdef __clang__
#define REAL_CALL __attribute__((noinline, used))
#else
#define REAL_CALL __attribute__((noipa))
#endif

#endif
