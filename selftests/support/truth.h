/* SPDX-License-Identifier: GPL-2.0 */
/* Direct experiments. They share no code with the library that they check. */
#ifndef SELFTESTS_TRUTH_H
#define SELFTESTS_TRUTH_H

#include <stdbool.h>
#include <stdint.h>

/* Where a high mapping changes the process for good, so that detection makes none. */
#if defined(__powerpc64__) || defined(__s390x__)
#define PROBING_LEAVES_A_TRACE 1
#else
#define PROBING_LEAVES_A_TRACE 0
#endif

unsigned int width_of(const void *p);

/* A written page at the highest address that any request can get. */
void *highest_page(void);

/* The width of the highest address that the process has without asking. */
unsigned int true_default_bits(void);

/* The pointer bits that can be flipped while a load still finds its byte. */
uint64_t bits_loads_ignore(void);

/* The pointer bits that signing changes, with some key or other. */
uint64_t bits_signing_changes(void);

/* Whether write() takes a buffer with these bits set in its address. */
bool syscall_takes_tag(uint64_t tag);

/* Switches on LAM, the tagged-address ABI or pointer masking, by hand. */
bool opt_in_to_tags(void);

/* Sets up MTE tag checks for this thread, as a tagging allocator does. */
bool opt_in_to_mte(void);

/* Runs @experiment in a child, so that this process stays as it is. */
bool true_in_child(bool (*experiment)(void));

/* Whether a process here can really use a fact's feature, by the fact's name. */
bool feature_works(const char *name);

#endif
