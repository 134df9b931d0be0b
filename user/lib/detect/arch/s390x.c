// SPDX-License-Identifier: MIT
#include "../widths.h"
#include "no-tagging.h"

const unsigned char ptrtag_arch_windows[] = { 42, 64, 0 };

/* Every kernel has all 64 bits. A probe would add levels to this process's page table. */
struct widths ptrtag_arch_known_widths(void)
{
	return (struct widths){
		.max = 64,
		.window = ptrtag_kernel_window(ptrtag_arch_windows) ?: 64
	};
}

void ptrtag_arch_features(struct sourced_facts *found, struct tagging tagging)
{
	(void)tagging;
	LEARN(found, cpu_va_bits, 64, SOURCE_ARCH);
	LEARN(found, va_bits, 64, SOURCE_ARCH);
}
