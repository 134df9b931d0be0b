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

#endif
