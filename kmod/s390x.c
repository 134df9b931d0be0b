// SPDX-License-Identifier: GPL-2.0
/* s390x: a process starts with three levels of page table, and gains two more on demand. */
#include <linux/bitops.h>
#include <linux/pgtable.h>
#include <linux/sched.h>

#include "facts.h"

void __init ptrtag_read_arch(struct ptrtag_facts *facts)
{
	facts->cpu_va_bits = BITS_PER_LONG;
	facts->va_bits = BITS_PER_LONG;
	facts->user_bits_max = fls64(TASK_SIZE_MAX - 1);
	facts->user_bits_default = fls64(_REGION2_SIZE - 1);
}
