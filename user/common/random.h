/* SPDX-License-Identifier: MIT */
/* Seeded random numbers, the same on every host (SplitMix64). */
#ifndef PTRTAG_COMMON_RANDOM_H
#define PTRTAG_COMMON_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t next_random(uint64_t *state)
{
	uint64_t x = *state += 0x9e3779b97f4a7c15;

	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
	x = (x ^ x >> 27) * 0x94d049bb133111eb;
	return x ^ x >> 31;
}

/* Fills @order with 0 to @n - 1, shuffled. */
static inline void random_order(uint32_t *order, size_t n, uint64_t *state)
{
	for (size_t i = 0; i < n; i++) {
		size_t other = (size_t)(next_random(state) % (i + 1));

		order[i] = (uint32_t)i;
		order[i] = order[other];
		order[other] = (uint32_t)i;
	}
}

#endif
