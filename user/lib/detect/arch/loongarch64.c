// SPDX-License-Identifier: MIT
#include "no-tagging.h"

/* What the CPU or the page tables may allow. 56 is an emulator's, on a 5-level host. */
const unsigned char ptrtag_arch_windows[] = { 36, 39, 42, 47, 48, 55, 56, 0 };

void ptrtag_arch_features(struct sourced_facts *found, struct tagging tagging)
{
	(void)tagging;
	/* The kernel has the upper half. */
	if (found->facts.user_bits_max)
		LEARN(found, va_bits, found->facts.user_bits_max + 1, "mmap");
}
