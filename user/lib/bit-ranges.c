// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdio.h>

#include "bit-ranges.h"
#include "util.h"

#define MOST_RUNS 4

struct bit_ranges ptrtag_bit_ranges(uint64_t mask)
{
	struct bit_ranges out = { "none" };
	size_t used = 0;

	if (__builtin_popcountll(mask & ~(mask << 1)) > MOST_RUNS) {
		snprintf(out.text, sizeof(out.text), "0x%016" PRIx64, mask);
		return out;
	}
	while (mask) {
		unsigned int high = ptrtag_width_(mask) - 1;
		unsigned int low = ptrtag_width_(~mask & BITS(high, 0));

		used += (size_t)snprintf(out.text + used,
					 sizeof(out.text) - used,
					 high == low ? "%s%u" : "%s%u..%u",
					 used ? ", " : "", high, low);
		mask &= ~BITS(high, low);
	}
	return out;
}
