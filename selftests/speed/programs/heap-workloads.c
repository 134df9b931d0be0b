// SPDX-License-Identifier: GPL-2.0
/*
 * heap-workloads NAME MIB: one of them, on the pool, or with -DMIMALLOC on that. It
 * prints its peak memory in KiB.
 */
#include <stdio.h>

#include "support/workloads.h"

#define RUN_IF_NAMED(name, bound)      \
	if (!strcmp(argv[1], #name)) { \
		name(live);            \
		return print_peak();   \
	}

static int print_peak(void)
{
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];
	int err = 2;

	if (!status)
		return err;
	while (fgets(line, sizeof(line), status))
		if (text_after(line, "VmHWM:"))
			err = fputs(text_after(line, "VmHWM:"), stdout) < 0;
	fclose(status);
	return err;
}

int main(int argc, char **argv)
{
	size_t live;

	if (argc != 3)
		return 2;
	live = strtoul(argv[2], NULL, 10) << 20;
#ifndef MIMALLOC
	if (ptrtag_pool_init(&main_heap, NULL))
		return 2;
#endif
	EACH_WORKLOAD(RUN_IF_NAMED)
	return 2;
}
