// SPDX-License-Identifier: GPL-2.0
/* Every other architecture: the address widths stay unknown. */
#include "facts.h"

void __init ptrtag_read_arch(struct ptrtag_facts *facts)
{
	/* Under a 32-bit kernel, the CPU may well have the 64-bit features. */
	if (IS_ENABLED(CONFIG_X86)) {
		facts->lam = PTRTAG_UNKNOWN;
		facts->x32 = PTRTAG_UNKNOWN;
	}
	if (IS_ENABLED(CONFIG_ARM)) {
		facts->tbi = PTRTAG_UNKNOWN;
		facts->mte = PTRTAG_UNKNOWN;
		facts->pac = PTRTAG_UNKNOWN;
	}
	if (IS_ENABLED(CONFIG_RISCV))
		facts->pointer_masking = PTRTAG_UNKNOWN;
}
