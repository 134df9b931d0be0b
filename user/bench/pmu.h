/* SPDX-License-Identifier: MIT */
/* Which PMU a core has: hybrid and big.LITTLE machines have several. */
#ifndef PTRTAG_BENCH_PMU_H
#define PTRTAG_BENCH_PMU_H

#define PMU_DIRECTORY "/sys/bus/event_source/devices"

struct pmu {
	char name[64];
	unsigned int type; /* 0 where one PMU serves every core */
};

struct pmu find_core_pmu(const char *directory, int cpu);

#endif
