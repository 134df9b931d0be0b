// SPDX-License-Identifier: GPL-2.0
/* ppc64: the page size sets the widths, under the radix MMU and the hash one. */
#include <linux/bitops.h>
#include <linux/sched.h>
#include <asm/mmu.h>

#include "facts.h"

#define RADIX_TREE_BITS 52

void __init ptrtag_read_arch(struct ptrtag_facts *facts)
{
	/* The hash MMU has segments, and no paging mode with a width. */
	if (radix_enabled())
		facts->va_bits = RADIX_TREE_BITS;
	facts->user_bits_max = fls64(TASK_SIZE_USER64 - 1);
	facts->user_bits_default = fls64(DEFAULT_MAP_WINDOW_USER64 - 1);
}
