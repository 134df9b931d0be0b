// SPDX-License-Identifier: GPL-2.0
/* loongarch64: the narrower of what the CPU and the page tables allow. */
#include <linux/bitops.h>
#include <linux/pgtable.h>
#include <linux/sched.h>

#include "facts.h"

void __init ptrtag_read_arch(struct ptrtag_facts *facts)
{
	unsigned int bits = fls64(TASK_SIZE64 - 1);

	/* The kernel's own counts leave out the bit that picks its half. */
	facts->cpu_va_bits = cpu_vabits + 1;
	facts->va_bits = bits + 1;
	facts->user_bits_max = bits;
	facts->user_bits_default = bits;
}
