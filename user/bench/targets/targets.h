/* SPDX-License-Identifier: MIT */
/* The speed targets: each is a peer's time divided by ours. */
#ifndef PTRTAG_TARGETS_H
#define PTRTAG_TARGETS_H

#include "bench/trial.h"

/* Where `make targets` built the programs that are measured. */
extern const char *programs_directory;

/* Shows one case of a target on stderr. */
void note_case(const char *name, double ours_ns, double peer_ns,
	       struct estimate speedup);

PRINTF_LIKE(1) _Noreturn void give_up(const char *format, ...);

double measure_startup(void);
double measure_probe_command(void);

#endif
