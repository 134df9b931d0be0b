/* SPDX-License-Identifier: MIT */
/* The part of arch.h for an architecture whose loads ignore no bit. One file includes it. */
#ifndef PTRTAG_LIB_DETECT_ARCH_NO_TAGGING_H
#define PTRTAG_LIB_DETECT_ARCH_NO_TAGGING_H

#include "../arch.h"

/* So no allocator can hand out a tagged pointer. */
struct tagging ptrtag_arch_tagging(void)
{
	return (struct tagging){ 0 };
}

struct refusal ptrtag_arch_enable(unsigned int tag_bits)
{
	(void)tag_bits;
	return (struct refusal){
		EOPNOTSUPP, "this architecture ignores no bits of an address"
	};
}

#endif
