/* SPDX-License-Identifier: MIT */
/* An array that grows. */
#ifndef PTRTAG_COMMON_ARRAY_H
#define PTRTAG_COMMON_ARRAY_H

#include <stdlib.h>

#include "print.h"

/* Makes room for element @n. The capacity is the next power of two, and is not stored. */
static inline void *with_room(void *array, size_t n, size_t size)
{
	if (n & (n - 1))
		return array;
	return or_out_of_memory(reallocarray(array, n ? 2 * n : 1, size));
}

/*
 * Of @n elements of @size bytes, sorted by the address that each has at @offset:
 * the index of the first at @address or after it, or else @n.
 */
static inline size_t first_from(const void *array, size_t n, size_t size,
				size_t offset, uint64_t address)
{
	size_t low = 0, high = n;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (*(const uint64_t *)((const char *)array + middle * size +
					offset) < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

#endif
