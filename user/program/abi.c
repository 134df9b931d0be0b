// SPDX-License-Identifier: MIT
#include <elf.h>

#include "abi.h"

#define MACHINE_LOONGARCH 258

static const struct abi abis[] = {
	{ "x86-64", EM_X86_64, 64, false, "x86_64", "", NULL },
	{ "x32", EM_X86_64, 32, false, "", "x86_64", "x32" },
	{ "i386", EM_386, 32, false, "i[3-6]86", "x86_64", "ia32" },
	{ "arm64", EM_AARCH64, 64, false, "aarch64", "", NULL },
	{ "arm64-be", EM_AARCH64, 64, true, "aarch64_be", "", NULL },
	{ "arm", EM_ARM, 32, false, "arm*l", "aarch64", NULL },
	{ "arm-be", EM_ARM, 32, true, "arm*b", "aarch64_be", NULL },
	{ "riscv64", EM_RISCV, 64, false, "riscv64", "", NULL },
	{ "riscv32", EM_RISCV, 32, false, "riscv32", "riscv64", NULL },
	{ "ppc64le", EM_PPC64, 64, false, "ppc64le", "", NULL },
	{ "ppc64", EM_PPC64, 64, true, "ppc64", "", NULL },
	{ "ppc", EM_PPC, 32, true, "ppc", "ppc64", NULL },
	{ "s390x", EM_S390, 64, true, "s390x", "", NULL },
	{ "s390", EM_S390, 32, true, "s390", "s390x", NULL },
	{ "sparc64", EM_SPARCV9, 64, true, "sparc64", "", NULL },
	{ "loongarch64", MACHINE_LOONGARCH, 64, false, "loongarch64", "",
	  NULL },
	/* uname tells neither the byte order nor the ABIs of a MIPS kernel. */
	{ "mips", EM_MIPS, 32, true, "", "mips*", NULL },
	{ "mipsel", EM_MIPS, 32, false, "", "mips*", NULL },
	{ "mips64", EM_MIPS, 64, true, "", "mips64", NULL },
	{ "mips64el", EM_MIPS, 64, false, "", "mips64", NULL },
};

struct abi find_abi(unsigned int machine, unsigned int word_bits,
		    bool big_endian)
{
	for_each(abi, abis)
		if (abi->machine == machine && abi->word_bits == word_bits &&
		    abi->big_endian == big_endian)
			return *abi;
	return (struct abi){ .name = "unknown",
			     .machine = (uint16_t)machine,
			     .word_bits = (uint8_t)word_bits,
			     .big_endian = big_endian };
}
