/* SPDX-License-Identifier: MIT */
/* A pointer chase: untagging is on the critical path of every load. */
#ifndef PTRTAG_BENCH_CHASE_H
#define PTRTAG_BENCH_CHASE_H

#include "trial.h"

void prepare_chase(struct trial *trial, const void *unused);

#endif
