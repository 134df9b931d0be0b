/* SPDX-License-Identifier: MIT */
/* Keeping this process on one CPU. */
#ifndef PTRTAG_BENCH_PIN_H
#define PTRTAG_BENCH_PIN_H

#include "common/error.h"

#define ANY_CPU (-1)
#define MAX_CPUS 8192

/* Pins to *@cpu, which must be allowed, or replaces ANY_CPU by one that is. */
bool pin_to_cpu(int *cpu, struct error *error);

#endif
