// SPDX-License-Identifier: MIT
#include <sys/param.h>
#include <sys/sysinfo.h>

#include "lib/pool/memory-limit.h"
#include "memory.h"

/* For the program itself, its results and its page tables. */
#define MARGIN(bytes) ((bytes) / 8 + (8 << 20))

uint64_t spare_memory(void)
{
	static uint64_t spare;
	struct sysinfo machine;
	uint64_t half, room, in_cgroups;

	/* Once, before our own inputs count as being in use. */
	if (spare)
		return spare;
	half = sysinfo(&machine) ?
		       UINT64_MAX :
		       (uint64_t)machine.totalram / 2 * machine.mem_unit;
	room = ptrtag_available_memory();
	in_cgroups = ptrtag_room_in_cgroups();
	room = MIN(room, in_cgroups);
	/* Even the tightest limit leaves room for the samples of a small workload. */
	spare = MIN(half, MAX(room - MIN(room, MARGIN(room)), 1 << 20));
	return spare;
}
