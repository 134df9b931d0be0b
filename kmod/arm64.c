// SPDX-License-Identifier: GPL-2.0
/*
 * arm64: address width, TBI, MTE and PAC.
 *
 * "The CPU has it" comes from the raw ID registers, because options such as
 * arm64.nomte edit the kernel's sanitised copies.
 */
#include <linux/minmax.h>
#include <linux/pgtable.h>
#include <asm/cpufeature.h>
#include <asm/sysreg.h>

#include "facts.h"

#define ID_FIELD(crm, op2, shift)             \
	cpuid_feature_extract_unsigned_field( \
		read_sysreg_s(sys_reg(3, 0, 0, crm, op2)), shift)

/* Positions that the architecture fixes; the kernel's names for them vary. */
#define MMFR2_VARANGE ID_FIELD(7, 2, 16)
#define PFR1_MTE ID_FIELD(4, 1, 8)
#define ISAR1_APA ID_FIELD(6, 1, 4)
#define ISAR1_API ID_FIELD(6, 1, 8)
#define ISAR2_APA3 ID_FIELD(6, 2, 12)
#define TCR_T0SZ_BITS GENMASK_ULL(5, 0)
#define TCR_TBI0_BIT BIT_ULL(37)

/* Level 1 has the instructions, but no memory to keep tags in. */
#define MTE_WITH_TAG_STORAGE 2

static unsigned int __init read_cpu_va_bits(void)
{
	static const unsigned int widths[] = { 48, 52, 56 };
	unsigned int range = MMFR2_VARANGE;

	return range < ARRAY_SIZE(widths) ? widths[range] : 0;
}

static bool __init mte_in_cpu(void)
{
	return PFR1_MTE >= MTE_WITH_TAG_STORAGE;
}

static bool __init pac_in_cpu(void)
{
	return ISAR1_APA || ISAR1_API || ISAR2_APA3;
}

void __init ptrtag_read_arch(struct ptrtag_facts *facts)
{
	u64 tcr = read_sysreg(tcr_el1);
	/* VA_BITS and TASK_SIZE_MAX say 52 even where the CPU gives 48. */
	unsigned int bits = 64 - (tcr & TCR_T0SZ_BITS);

	facts->cpu_va_bits = read_cpu_va_bits();
	facts->va_bits = bits;
	facts->user_bits_max = bits;
	facts->user_bits_default = bits;
	if (!IS_ENABLED(CONFIG_ARM64_FORCE_52BIT))
		facts->user_bits_default = min_t(u32, bits, VA_BITS_MIN);

	facts->tbi = tcr & TCR_TBI0_BIT ? PTRTAG_ACTIVE : PTRTAG_DISABLED;
	facts->mte = ptrtag_feature(mte_in_cpu(), cpu_have_named_feature(MTE));
	facts->pac = ptrtag_feature(pac_in_cpu(), cpu_have_named_feature(PACA));
}
