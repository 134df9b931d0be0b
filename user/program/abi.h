/* SPDX-License-Identifier: MIT */
/* Which CPU, word and byte order a file is for, and which hosts run that. */
#ifndef PTRTAG_PROGRAM_ABI_H
#define PTRTAG_PROGRAM_ABI_H

#include "lib/util.h"

struct abi {
	const char *name;
	uint16_t machine;
	uint8_t word_bits;
	bool big_endian;
	const char *native; /* a pattern for the arch of the hosts that run it */
	const char *compat; /* the same, for 64-bit hosts that may */
	const char *compat_fact; /* that says whether they do */
	const char *multiarch; /* Debian's directory for its libraries; or NULL */
};

static inline bool is_same_abi(const struct abi *a, const struct abi *b)
{
	return a->machine == b->machine && a->word_bits == b->word_bits &&
	       a->big_endian == b->big_endian;
}

struct abi find_abi(unsigned int machine, unsigned int word_bits,
		    bool big_endian);

#endif
