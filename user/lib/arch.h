/* SPDX-License-Identifier: MIT */
/* What each file in arch/ provides. The build links one of them. */
#ifndef PTRTAG_LIB_ARCH_H
#define PTRTAG_LIB_ARCH_H

#include "facts.h"

#define SOURCE_ARCH "architecture"

/* How the calling thread treats high pointer bits right now. */
struct tagging {
	uint64_t ignored; /* by loads and stores */
	uint64_t opened; /* to tags, by a call that an allocator may have made */
	bool mte; /* tag checking is set up */
	bool blocked; /* the kernel would not say; @opened is the worst case */
};

/* The user address widths of 64-bit processes: see widths.h. */
extern const unsigned char ptrtag_arch_windows[];

/* Only called in a 64-bit process. It is on the start-up path. */
struct tagging ptrtag_arch_tagging(void);

/*
 * Adds the states of this architecture's features, cpu_va_bits and va_bits.
 * @found already has the user address widths.
 */
void ptrtag_arch_features(struct findings *found, struct tagging tagging);

#endif
