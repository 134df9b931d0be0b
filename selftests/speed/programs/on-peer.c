// SPDX-License-Identifier: GPL-2.0
/* on-peer JOB ITEMS: the pool's workloads, on the allocator that is linked in. */
#include <stdlib.h>

#ifdef MIMALLOC
#include <mimalloc.h>
/* Its fastest entry points. */
#define malloc mi_malloc_small
#define calloc mi_calloc
#define free mi_free
#endif

#include "bench/heaps/malloc.c" // NOLINT(bugprone-suspicious-include)

int main(int argc, char **argv)
{
	if (argc == 3)
		on_malloc(&(struct job_input){
			.job = strtoul(argv[1], NULL, 10),
			.items = strtoul(argv[2], NULL, 10) });
	return 2;
}
