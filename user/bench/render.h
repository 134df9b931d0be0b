/* SPDX-License-Identifier: MIT */
/* Benchmark results, as a table and in Google Benchmark's JSON. */
#ifndef PTRTAG_BENCH_RENDER_H
#define PTRTAG_BENCH_RENDER_H

#include <jansson.h>

#include "trial.h"

void print_bench_setup(const struct meter *meter, int cpu);
void print_trial(const struct trial *trial, const struct meter *meter);

json_t *start_bench_json(const struct meter *meter, int cpu);
void add_trial_json(json_t *json, const struct trial *trial);

#endif
