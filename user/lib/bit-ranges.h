/* SPDX-License-Identifier: MIT */
/* A mask as people write it: "59..56, 47..3". */
#ifndef PTRTAG_LIB_BIT_RANGES_H
#define PTRTAG_LIB_BIT_RANGES_H

#include <stdint.h>

/* A mask with too many runs to list is given in hex. */
struct bit_ranges {
	char text[32];
};

struct bit_ranges ptrtag_bit_ranges(uint64_t mask);

/* The two arguments for "%s %s": bit 47, bits 55..48. */
#define BITS_NAMED(mask) \
	(mask) & ((mask)-1) ? "bits" : "bit", ptrtag_bit_ranges(mask).text

#endif
