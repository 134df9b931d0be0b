/* SPDX-License-Identifier: MIT */
/* Measuring a variant in a fresh process: see checkpoint.h. */
#ifndef PTRTAG_BENCH_CHILD_H
#define PTRTAG_BENCH_CHILD_H

#include "trial.h"

/* Whether it gets as far as its first stop. */
bool child_starts(pass_fn *pass, const void *input);

/* Returns false if it died. */
bool sample_child(const struct variant *variant, struct sample *sample,
		  uint64_t *checksum);

#endif
