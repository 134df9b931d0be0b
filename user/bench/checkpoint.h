/* SPDX-License-Identifier: MIT */
/*
 * How a variant in a process of its own is measured. It stops three times: at
 * birth, after its set-up, and with its checksum after the work. At a stop it
 * writes 8 bytes to stdout, and waits for one on stdin.
 */
#ifndef PTRTAG_BENCH_CHECKPOINT_H
#define PTRTAG_BENCH_CHECKPOINT_H

#include <stdint.h>

/* Exits once the parent has gone. */
void checkpoint(uint64_t value);

#endif
