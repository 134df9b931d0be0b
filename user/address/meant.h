/* SPDX-License-Identifier: MIT */
/* Which pointer the low bits of a value may have come from. */
#ifndef PTRTAG_ADDRESS_MEANT_H
#define PTRTAG_ADDRESS_MEANT_H

#include "readings.h"

/* Linux keeps so much unmapped at address 0, by default. */
#define NULL_PAGE_BYTES 65536

struct process_view {
	const struct ptrtag_facts *host;
	const struct mappings *mappings; /* NULL if they are not known */
	struct bit_owners owners;
};

struct meant {
	uint64_t pointer; /* 0 if there is none */
	const struct mapping *mapping;
	bool is_guess;
};

/* @address itself, if it is mapped; without mappings, if Linux usually maps there. */
struct meant meant_exactly(const struct process_view *process,
			   uint64_t address);

/* Likewise, for a pointer that agrees with @value in its low @bits. */
struct meant meant_by_low_bits(const struct process_view *process,
			       uint64_t value, unsigned int bits);

#endif
