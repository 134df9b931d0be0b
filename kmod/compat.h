/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs between kernels, from Linux 5.10 on. Backports are common, so
 * these test for the feature and never for a version.
 */
#ifndef PTRTAG_COMPAT_H
#define PTRTAG_COMPAT_H

#ifdef CONFIG_X86_64
#include <asm/cpufeature.h>
#include <asm/syscall.h>

/* cpuid_count() is declared here where <asm/processor.h> no longer has it. */
#ifdef HAVE_ASM_CPUID_API_H
#include <asm/cpuid/api.h>
#endif

#ifdef CONFIG_ADDRESS_MASKING
#define kernel_offers_lam() cpu_feature_enabled(X86_FEATURE_LAM)
#else
#define kernel_offers_lam() false
#endif

/* Debian's syscall.x32= patch. The key behind this macro is not exported. */
#ifdef x32_enabled
#define X32_HAS_BOOT_SWITCH true
#else
#define X32_HAS_BOOT_SWITCH false
#endif
#endif /* CONFIG_X86_64 */

#ifdef CONFIG_RISCV
#include <linux/pgtable.h>
#include <asm/cpufeature.h>
#include <asm/hwcap.h>

/* Kernels without a default window hand out the whole range. */
#ifndef MMAP_VA_BITS_64
#define MMAP_VA_BITS_64 VA_BITS
#endif

#ifdef RISCV_ISA_EXT_SUPM
#define KERNEL_KNOWS_SUPM true
#define supm_in_cpu() riscv_isa_extension_available(NULL, SUPM)
#else
#define KERNEL_KNOWS_SUPM false
#define supm_in_cpu() false
#endif
#endif /* CONFIG_RISCV */

#endif
