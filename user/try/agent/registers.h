/* SPDX-License-Identifier: MIT */
/* Where each architecture has its registers, in the array that ptrace gives. */
#ifndef PTRTAG_TRY_AGENT_REGISTERS_H
#define PTRTAG_TRY_AGENT_REGISTERS_H

#include <elf.h>
#include <linux/audit.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include "messages.h"

/*
 * PC and SP; FIRST_GENERAL, or a list, for the general ones in DWARF's order.
 * Where mappings can be moved, ARGUMENTS are those of a system call, as the
 * kernel reads them after a stop, and RESULT is where its result comes.
 */
#if defined(__x86_64__) && !defined(__ILP32__)
#define PC 16
#define SP 19
#define DWARF_ORDER                                                      \
	{                                                                \
		10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16 \
	}
#define CALL_ARCH AUDIT_ARCH_X86_64
#define ARGUMENTS                \
	{                        \
		14, 13, 12, 7, 9 \
	}
#define RESULT 10
#elif defined(__x86_64__) || defined(__i386__)
#define PC 12
#define SP 15
#define DWARF_ORDER                         \
	{                                   \
		6, 1, 2, 0, 15, 5, 3, 4, 12 \
	}
#elif defined(__aarch64__)
#define PC 32
#define SP 31
#define FIRST_GENERAL 0
#define CALL_ARCH AUDIT_ARCH_AARCH64
#define ARGUMENTS             \
	{                     \
		0, 1, 2, 3, 4 \
	}
#define RESULT 0
#elif defined(__riscv) && __riscv_xlen == 64
#define PC 0
#define SP 2
#define FIRST_GENERAL 0
#define CALL_ARCH AUDIT_ARCH_RISCV64
#define ARGUMENTS                  \
	{                          \
		10, 11, 12, 13, 14 \
	}
#define RESULT 10
/* The kernel takes the first argument from a copy that ptrace cannot reach. */
#define CALL_NUMBER 17
#define CALL_INSTRUCTION_SIZE 4
#define TAKES_ONLY_FREE_HINTS
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#define PC 32
#define SP 1
#define LINK 36
#define FIRST_GENERAL 0
#define CALL_ARCH AUDIT_ARCH_PPC64LE
#define ARGUMENTS              \
	{                      \
		34, 4, 5, 6, 7 \
	}
#define RESULT 3
#elif defined(__s390x__)
#define PC 1
#define SP 17
#define DWARF_ORDER                                                    \
	{                                                              \
		2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17 \
	}
#define CALL_ARCH AUDIT_ARCH_S390X
#define ARGUMENTS              \
	{                      \
		26, 5, 6, 7, 8 \
	}
#define RESULT 4
#define MMAP_TAKES_A_STRUCT
#define TAKES_ONLY_FREE_HINTS
#elif defined(__loongarch64)
#define PC 33
#define SP 3
#define FIRST_GENERAL 0
#endif

struct registers {
	unsigned long all[64];
	size_t size; /* in bytes */
};

static inline bool get_registers(pid_t thread, struct registers *registers)
{
	struct iovec vector = { registers->all, sizeof(registers->all) };
	bool has_them =
		!ptrace(PTRACE_GETREGSET, thread, (void *)NT_PRSTATUS, &vector);

	registers->size = vector.iov_len;
	return has_them;
}

static inline void set_registers(pid_t thread, struct registers *registers)
{
	ptrace(PTRACE_SETREGSET, thread, (void *)NT_PRSTATUS,
	       &(struct iovec){ registers->all, registers->size });
}

#endif
