/* SPDX-License-Identifier: MIT */
/*
 * Needs: what a program asks to have in a word, and what it promises in return.
 * A word is a pointer-sized integer. The default window is the range of
 * addresses that the kernel uses unless a mapping asks for a higher one.
 */
#ifndef PTRTAG_NEEDS_H
#define PTRTAG_NEEDS_H

#include "base.h"

#define PTRTAG_MAX_ALIGN ((size_t)1 << 30)

enum ptrtag_addresses {
	PTRTAG_ADDRESSES_ANY,
	/* The program maps nothing above the default window. */
	PTRTAG_ADDRESSES_DEFAULT,
};

enum ptrtag_doubles {
	PTRTAG_DOUBLES_NONE,
	PTRTAG_DOUBLES_MOST, /* the caller boxes the rest */
	PTRTAG_DOUBLES_ALL,
};

/* Zero asks for nothing and promises nothing. */
struct ptrtag_needs {
	unsigned int tag_bits; /* all 2^n tags are for pointers */
	size_t align; /* of every pointer: a power of two, or 0 for 1 */
	enum ptrtag_addresses addresses;
	unsigned int int_bits; /* signed integers this wide fit in the word */
	enum ptrtag_doubles doubles;
	unsigned int untagged_heap; /* never runs with a tagging allocator */
	unsigned int hardware_untag; /* loads go through the word unmasked */
	unsigned int scanner_safe; /* conservative scanners can follow it */
	unsigned int pool_bits; /* words hold offsets into a pool of 2^n bytes */
	unsigned int reserved;
};

/*
 * A row for each member, in their order, which is also that of the ELF note.
 * Range checks, options, help, JSON and advice all follow from it:
 *
 *	member, type, role, least, most, limit of advice, words, help
 *
 * The role says which way advice moves a value: it lowers what is ASKED, and
 * raises what is PROMISED, as far as the limit. Zero is always allowed; "least"
 * binds only the option.
 */
/* clang-format off */
#define PTRTAG_EACH_NEED_(row)                                                 \
	row(tag_bits, NUMBER, ASKED, 0, 64, 0, "",                             \
	    "tag bits for each pointer (0)")                                   \
	row(align, POWER_OF_TWO, PROMISED, 0, PTRTAG_MAX_ALIGN, 4096, "",      \
	    "every pointer is aligned to N bytes (1)")                         \
	row(addresses, WORD, PROMISED, 0, 1, 1, "any|default",                 \
	    "with default, nothing maps above the default window")             \
	row(int_bits, NUMBER, ASKED, 0, 64, 0, "",                             \
	    "signed integers of N bits fit in the word")                       \
	row(doubles, WORD, ASKED, 1, 2, 0, "none|most|all",                    \
	    "most doubles, or all, fit the word")                              \
	row(untagged_heap, FLAG, PROMISED, 0, 1, 1, "",                        \
	    "the program never runs with a tagging allocator")                 \
	row(hardware_untag, FLAG, ASKED, 0, 1, 0, "",                          \
	    "loads go through the word without masking")                       \
	row(scanner_safe, FLAG, ASKED, 0, 1, 0, "",                            \
	    "leak checkers and collectors can follow the word")                \
	row(pool_bits, NUMBER, ASKED, 1, 64, 16, "",                           \
	    "words hold offsets into a pool of 2^N bytes")
/* clang-format on */

#endif
