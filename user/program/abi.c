// SPDX-License-Identifier: MIT
#include <elf.h>

#include "abi.h"

#define MACHINE_LOONGARCH 258

static const struct abi abis[] = {
	{ "x86-64", EM_X86_64, 64, false, "x86_64", "", NULL,
	  "x86_64-linux-gnu" },
	{ "x32", EM_X86_64, 32, false, "", "x86_64", "x32",
	  "x86_64-linux-gnux32" },
	{ "i386", EM_386, 32, false, "i[3-6]86", "x86_64", "ia32",
	  "i386-linux-gnu" },
	{ "arm64", EM_AARCH64, 64, false, "aarch64", "", NULL,
	  "aarch64-linux-gnu" },
	{ "arm64-be", EM_AARCH64, 64, true, "aarch64_be", "", NULL, NULL },
	{ "arm", EM_ARM, 32, false, "arm*l", "aarch64", NULL,
	  "arm-linux-gnueabihf" },
	{ "arm-be", EM_ARM, 32, true, "arm*b", "aarch64_be", NULL, NULL },
	{ "riscv64", EM_RISCV, 64, false, "riscv64", "", NULL,
	  "riscv64-linux-gnu" },
	{ "riscv32", EM_RISCV, 32, false, "riscv32", "riscv64", NULL, NULL },
	{ "ppc64le", EM_PPC64, 64, false, "ppc64le", "", NULL,
	  "powerpc64le-linux-gnu" },
	{ "ppc64", EM_PPC64, 64, true, "ppc64", "", NULL,
	  "powerpc64-linux-gnu" },
	{ "ppc", EM_PPC, 32, true, "ppc", "ppc64", NULL, "powerpc-linux-gnu" },
	{ "s390x", EM_S390, 64, true, "s390x", "", NULL, "s390x-linux-gnu" },
	{ "s390", EM_S390, 32, true, "s390", "s390x", NULL, NULL },
	{ "sparc64", EM_SPARCV9, 64, true, "sparc64", "", NULL,
	  "sparc64-linux-gnu" },
	{ "loongarch64", MACHINE_LOONGARCH, 64, false, "loongarch64", "", NULL,
	  "loongarch64-linux-gnu" },
	/* uname tells neither the byte order nor the ABIs of a MIPS kernel. */
	{ "mips", EM_MIPS, 32, true, "", "mips*", NULL, NULL },
	{ "mipsel", EM_MIPS, 32, false, "", "mips*", NULL, "mipsel-linux-gnu" },
	{ "mips64", EM_MIPS, 64, true, "", "mips64", NULL, NULL },
	{ "mips64el", EM_MIPS, 64, false, "", "mips64", NULL,
	  "mips64el-linux-gnuabi64" },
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
