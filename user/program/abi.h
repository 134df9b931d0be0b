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
};

struct abi find_abi(unsigned int machine, unsigned int word_bits,
		    bool big_endian);

#endif
