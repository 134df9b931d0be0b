// SPDX-License-Identifier: GPL-2.0
/* x86-64: 4- or 5-level paging, LAM and x32. */
#include <linux/bitops.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/pgtable.h>
#include <asm/processor.h>

#include "compat.h"
#include "facts.h"

#define CPUID_FEATURES 7
#define CPUID_7_1_EAX_LAM BIT(26)
#define X32_SWITCH "/sys/module/syscall/parameters/x32"

/* Asks the CPU: the kernel's copy of this bit may be cleared, or not exist. */
static bool __init lam_in_cpu(void)
{
	unsigned int eax, ebx, ecx, edx;

	if (boot_cpu_data.cpuid_level < CPUID_FEATURES)
		return false;
	cpuid_count(CPUID_FEATURES, 0, &eax, &ebx, &ecx, &edx);
	if (eax < 1)
		return false;
	cpuid_count(CPUID_FEATURES, 1, &eax, &ebx, &ecx, &edx);
	return eax & CPUID_7_1_EAX_LAM;
}

static enum ptrtag_state __init read_x32_switch(void)
{
	struct file *file = filp_open(X32_SWITCH, O_RDONLY | O_NONBLOCK, 0);
	loff_t pos = 0;
	char value = 0;

	if (IS_ERR(file))
		return PTRTAG_UNKNOWN;
	/* The loader's mount namespace could have anything at that path. */
	if (file_inode(file)->i_sb->s_magic != SYSFS_MAGIC ||
	    kernel_read(file, &value, 1, &pos) != 1)
		value = 0;
	filp_close(file, NULL);

	if (value != 'Y' && value != 'N')
		return PTRTAG_UNKNOWN;
	return ptrtag_feature(true, value == 'Y');
}

static enum ptrtag_state __init read_x32(void)
{
	if (!IS_ENABLED(CONFIG_X86_X32_ABI))
		return PTRTAG_DISABLED;
	return X32_HAS_BOOT_SWITCH ? read_x32_switch() : PTRTAG_AVAILABLE;
}

void __init ptrtag_read_arch(struct ptrtag_facts *facts)
{
	facts->cpu_va_bits = boot_cpu_data.x86_virt_bits;
	facts->va_bits = pgtable_l5_enabled() ? 57 : 48;
	facts->user_bits_max = fls64(TASK_SIZE_MAX - 1);
	facts->user_bits_default = fls64(DEFAULT_MAP_WINDOW - 1);
	facts->lam = ptrtag_feature(lam_in_cpu(), kernel_offers_lam());
	facts->x32 = read_x32();
}
