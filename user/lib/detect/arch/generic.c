// SPDX-License-Identifier: MIT
/* Every other architecture: any bit of a pointer may be in use. */
#include "../arch.h"

const unsigned char ptrtag_arch_windows[] = { 0 };

struct tagging ptrtag_arch_tagging(void)
{
	return (struct tagging){ .opened = PTRTAG_MASK_UNKNOWN };
}

struct refusal ptrtag_arch_enable(unsigned int tag_bits)
{
	(void)tag_bits;
	return (struct refusal){
		EOPNOTSUPP, "ptrtag knows no untagging on this architecture"
	};
}

void ptrtag_arch_features(struct sourced_facts *found, struct tagging tagging)
{
	(void)tagging;
	(void)found;
	/* A 32-bit program cannot see its host's 64-bit features. */
#if defined(__arm__)
	found->facts.tbi = PTRTAG_UNKNOWN;
	found->facts.mte = PTRTAG_UNKNOWN;
	found->facts.pac = PTRTAG_UNKNOWN;
	found->facts.tagged_addr_abi = PTRTAG_UNKNOWN;
#elif defined(__riscv)
	found->facts.pointer_masking = PTRTAG_UNKNOWN;
	found->facts.tagged_addr_abi = PTRTAG_UNKNOWN;
#endif
}
