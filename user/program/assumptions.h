/* SPDX-License-Identifier: MIT */
/* What a program that does not use ptrtag takes for granted about its host. */
#ifndef PTRTAG_PROGRAM_ASSUMPTIONS_H
#define PTRTAG_PROGRAM_ASSUMPTIONS_H

#include <jansson.h>

#include "lib/util.h"

/* Each says what the assumption's value is. */
enum assumption_kind {
	KEEPS_BITS, /* the mask of a pointer's bits that it keeps */
	MAX_ADDRESS_BITS, /* of the memory that it maps itself, and so is untagged */
	MIN_ADDRESS_BITS,
	RESERVES, /* bytes, in one range */
	MAX_PAGE_SIZE,
	WINDOW_BITS, /* the one default window that it surely knows; 0 for none */
	MAX_ENTROPY, /* bits of address randomisation */
};

#define NR_ASSUMPTION_KINDS (MAX_ENTROPY + 1)
#define LARGEST_ASSUMED_PAGE BIT(30)
/* A mask may clear these for alignment. */
#define ALIGNMENT_BITS BITS(11, 0)

struct assumption {
	enum assumption_kind kind;
	uint64_t value;
	bool sign_extended; /* it rebuilds a pointer from the top bit that it keeps */
	bool is_guess; /* the value is the usual one, and was not read from the file */
	size_t nr_sites; /* the places in its code that show it */
	/* Both are NULL if the user stated it. Otherwise it is only evidence. */
	const char *who, *why;
};

struct assumption_text {
	char text[96];
};

/* "keeps 48 bits of a pointer" */
struct assumption_text describe_assumption(const struct assumption *assumption);

/* "--pointer-bits 48", for a kind that has an option. */
struct assumption_text
assumption_to_option(const struct assumption *assumption);

/* "256G", or the number itself if no such unit divides it. */
struct assumption_text size_text(uint64_t bytes);

json_t *assumption_to_json(const struct assumption *assumption);

#endif
