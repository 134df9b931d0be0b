/* SPDX-License-Identifier: MIT */
/* What each file in arch/ provides. The build links one of them. */
#ifndef PTRTAG_LIB_DETECT_ARCH_H
#define PTRTAG_LIB_DETECT_ARCH_H

#include "../facts.h"

#define SOURCE_ARCH "architecture"

/* How the calling thread treats high pointer bits right now. */
struct tagging {
	uint64_t ignored; /* by loads and stores */
	uint64_t opened; /* to tags, by a call that an allocator may have made */
	uint64_t offered; /* to an allocator, in any thread and at any time */
	uint64_t in_use; /* by the system's allocator, in every process */
	bool mte; /* tag checking is set up */
	bool blocked; /* the kernel would not say; @opened is the worst case */
};

/* The user address widths of 64-bit processes: see widths.h. */
extern const unsigned char ptrtag_arch_windows[];

struct widths {
	unsigned int max, window;
};

/* Where a probe would change the process. All zero means that it must probe. */
#if defined(__powerpc64__) || defined(__s390x__)
struct widths ptrtag_arch_known_widths(void);
#else
static inline struct widths ptrtag_arch_known_widths(void)
{
	return (struct widths){ 0 };
}
#endif

/* Only called in a 64-bit process. It is on the start-up path. */
struct tagging ptrtag_arch_tagging(void);

struct refusal {
	int error; /* 0 if there is none */
	const char *why;
};

#define TOO_FEW_BITS "the hardware cannot ignore that many bits here"
#define THREADS_EXIST \
	"threads exist or have existed; call this before the first is started"
#define SANDBOXED "a sandbox forbids the call"

/* Switches on hardware untagging, unless it is on. Only for 64-bit processes. */
struct refusal ptrtag_arch_enable(unsigned int tag_bits);

/*
 * Adds the states of this architecture's features, cpu_va_bits and va_bits.
 * @found already has the user address widths.
 */
void ptrtag_arch_features(struct sourced_facts *found, struct tagging tagging);

#endif
