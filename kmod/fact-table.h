/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Every fact and every state, named once for sysfs, the library and reports.
 * Define the row macros that you need and include this file: it has no guard,
 * and undefines them again.
 */
#ifndef PTRTAG_FACT
#define PTRTAG_FACT(...)
#endif
/* A fact that the module reports too. */
#ifndef PTRTAG_SYSFS_FACT
#define PTRTAG_SYSFS_FACT PTRTAG_FACT
#endif
/* A fact about one process, which no report has. These rows come last. */
#ifndef PTRTAG_PROCESS_FACT
#define PTRTAG_PROCESS_FACT PTRTAG_FACT
#endif
#ifndef PTRTAG_STATE
#define PTRTAG_STATE(...)
#endif

/* clang-format off */

/* name, type, meaning */
PTRTAG_SYSFS_FACT(arch, text, "architecture")
PTRTAG_SYSFS_FACT(word_bits, number, "width of a native pointer")
PTRTAG_SYSFS_FACT(page_size, number, "bytes in a page")
PTRTAG_SYSFS_FACT(cpu_va_bits, number, "widest address the CPU translates")
PTRTAG_SYSFS_FACT(va_bits, number, "width of the paging mode in use")
PTRTAG_SYSFS_FACT(user_bits_max, number, "widest address a process can get")
PTRTAG_SYSFS_FACT(user_bits_default, number, "the same, without asking for it")
PTRTAG_SYSFS_FACT(mmap_rnd_bits, number, "entropy of address randomisation")
PTRTAG_SYSFS_FACT(tbi, state, "arm64 top-byte-ignore")
PTRTAG_SYSFS_FACT(mte, state, "arm64 memory tagging")
PTRTAG_SYSFS_FACT(pac, state, "arm64 pointer authentication")
PTRTAG_SYSFS_FACT(lam, state, "x86 linear address masking")
PTRTAG_SYSFS_FACT(pointer_masking, state, "RISC-V pointer masking")
PTRTAG_SYSFS_FACT(x32, state, "x86-64 with 32-bit pointers")
PTRTAG_FACT(tagged_addr_abi, state, "system calls take tagged pointers")
PTRTAG_FACT(ia32, state, "32-bit x86 programs")
PTRTAG_FACT(heap_tag_mask, mask, "bits that an allocator may tag")
PTRTAG_FACT(heap_tags_in_use, mask, "those that it is known to tag")
PTRTAG_FACT(pac_mask, mask, "bits that a signature takes")
PTRTAG_FACT(address_space_limit, bytes, "ulimit -v, in bytes")
PTRTAG_FACT(emulated, flag, "the probe ran under an emulator")
PTRTAG_PROCESS_FACT(ignored_mask, mask, "bits that loads ignore now")

/* identifier, word; unknown is zero, so a fact that nobody sets is unknown */
PTRTAG_STATE(PTRTAG_UNKNOWN, "unknown")
PTRTAG_STATE(PTRTAG_ABSENT, "absent")
PTRTAG_STATE(PTRTAG_DISABLED, "disabled")
PTRTAG_STATE(PTRTAG_AVAILABLE, "available")
PTRTAG_STATE(PTRTAG_ACTIVE, "active")

#undef PTRTAG_FACT
#undef PTRTAG_SYSFS_FACT
#undef PTRTAG_PROCESS_FACT
#undef PTRTAG_STATE
