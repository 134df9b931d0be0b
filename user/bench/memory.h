/* SPDX-License-Identifier: MIT */
/* How much memory a benchmark may take without being killed for it. */
#ifndef PTRTAG_BENCH_MEMORY_H
#define PTRTAG_BENCH_MEMORY_H

#include <stdint.h>

/* Half of the machine's, or less if the rest is in use or a cgroup sets a limit. */
uint64_t spare_memory(void);

#endif
