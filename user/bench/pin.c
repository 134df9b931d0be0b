// SPDX-License-Identifier: MIT
#include <sched.h>
#include <string.h>

#include "pin.h"

bool pin_to_cpu(int *cpu, struct error *error)
{
	cpu_set_t set[MAX_CPUS / CPU_SETSIZE];
	int first = 0;

	if (sched_getaffinity(0, sizeof(set), set))
		return set_error(error, "cannot read the allowed CPUs: %s",
				 strerror(errno));
	while (first < MAX_CPUS && !CPU_ISSET_S(first, sizeof(set), set))
		first++;

	/* The scheduler has already found this process a fairly idle one. */
	if (*cpu == ANY_CPU)
		*cpu = sched_getcpu();
	if (*cpu < 0)
		*cpu = first;
	if (!CPU_ISSET_S(*cpu, sizeof(set), set))
		return set_error(
			error,
			"CPU %d is offline or not allowed to this process; CPU %d is allowed",
			*cpu, first);

	CPU_ZERO_S(sizeof(set), set);
	CPU_SET_S(*cpu, sizeof(set), set);
	if (sched_setaffinity(0, sizeof(set), set))
		return set_error(error, "cannot pin to CPU %d: %s", *cpu,
				 strerror(errno));
	return true;
}
