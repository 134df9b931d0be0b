// SPDX-License-Identifier: GPL-2.0
/* riscv64: Sv39, Sv48 or Sv57, and pointer masking. */
#include <linux/kstrtox.h>
#include <linux/minmax.h>
#include <linux/of.h>
#include <linux/string.h>
#include <asm/csr.h>

#include "compat.h"
#include "facts.h"

#define SATP_MODE_BITS GENMASK_ULL(63, 60)
#define WIDEST_MODE 57

static unsigned int __init read_va_bits(void)
{
	switch (csr_read(CSR_SATP) & SATP_MODE_BITS) {
	case SATP_MODE_39:
		return 39;
	case SATP_MODE_48:
		return 48;
	case SATP_MODE_57:
		return 57;
	}
	return 0;
}

/* No register lists the modes, but a device tree names the widest. */
static unsigned int __init read_cpu_va_bits(unsigned int in_use)
{
	struct device_node *cpu;
	unsigned int bits = 0;
	const char *type;

	if (in_use == WIDEST_MODE)
		return in_use;

	cpu = of_get_cpu_node(0, NULL);
	if (of_property_read_string(cpu, "mmu-type", &type) ||
	    !strstarts(type, "riscv,sv") ||
	    kstrtouint(type + strlen("riscv,sv"), 10, &bits))
		bits = 0;
	of_node_put(cpu);
	return bits >= in_use ? bits : 0;
}

static enum ptrtag_state __init read_pointer_masking(void)
{
	bool in_cpu = supm_in_cpu();

	if (!KERNEL_KNOWS_SUPM)
		return PTRTAG_UNKNOWN;
	return ptrtag_feature(in_cpu,
			      in_cpu && IS_ENABLED(CONFIG_RISCV_ISA_SUPM));
}

void __init ptrtag_read_arch(struct ptrtag_facts *facts)
{
	unsigned int bits = read_va_bits();

	facts->pointer_masking = read_pointer_masking();
	if (!bits)
		return;

	facts->cpu_va_bits = read_cpu_va_bits(bits);
	facts->va_bits = bits;
	/* The kernel has the upper half. */
	facts->user_bits_max = bits - 1;
	facts->user_bits_default = min_t(u32, bits, MMAP_VA_BITS_64) - 1;
}
