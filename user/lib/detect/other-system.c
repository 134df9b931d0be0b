// SPDX-License-Identifier: MIT
/*
 * Detection for macOS, the BSDs and the rest, in the single header. Nothing is
 * asked of the system, so each fact is the worst that the architecture allows.
 */
#include "detect.h"

#ifndef __linux__

void ptrtag_detect_for(const struct ptrtag_needs *needs,
		       struct ptrtag_facts *facts)
{
	(void)needs;
	*facts = ptrtag_unknown_facts();
	facts->word_bits = PTRTAG_WORD_BITS;
#if PTRTAG_KNOWN_SYSTEM_ && __SIZEOF_POINTER__ == 8
#if defined(__aarch64__)
	facts->user_bits_max = 52;
	facts->heap_tag_mask = TOP_BYTE;
#elif defined(__x86_64__) || defined(__riscv)
	facts->user_bits_max = 56;
	facts->heap_tag_mask = 0;
#endif
#endif
}

void ptrtag_detect_(struct ptrtag_facts *facts, size_t size)
{
	(void)size; /* it is the same header's */
	ptrtag_detect_for(NULL, facts);
}

#endif
