/* SPDX-License-Identifier: MIT */
/* Having the hardware ignore the tag, so that loads need no masking. */
#ifndef PTRTAG_UNTAGGING_H
#define PTRTAG_UNTAGGING_H

#include "base.h"

/* How things stand after the call, whether or not it succeeded. */
struct ptrtag_untagging {
	uint64_t ignored_mask; /* the bits that loads and stores ignore */
	bool syscalls_accept_tags; /* found by trying one */
	char reason[119]; /* what was switched on, or why nothing was */
};

/*
 * Switches on the arm64 tagged-address ABI, x86 LAM or RISC-V pointer masking
 * for tags of @tag_bits bits, and keeps any MTE setting. Call it before the
 * first thread is started, and before ptrtag_select(). It lasts until exec.
 *
 * Return: 0, or a negative errno.
 * -EOPNOTSUPP: the CPU or the kernel does not have it.
 * -ERANGE: the hardware cannot ignore that many bits.
 * -EBUSY: threads exist, or have existed.
 * -EPERM: a sysctl or a sandbox forbids it.
 */
PTRTAG_API int ptrtag_enable_untagging(unsigned int tag_bits,
				       struct ptrtag_untagging *result);

#endif
