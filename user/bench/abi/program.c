// SPDX-License-Identifier: MIT
/* program JOB ITEMS: the work of the abi group, the same for every ABI. */
#include <stddef.h>

#include "../real-call.h"
#include "bare.h"

#define BREAK_STEP (16U << 20)

typedef void *link_t;

static uintptr_t heap_next, heap_end;

/* The simplest allocator, so that only the size of a pointer differs. */
static inline void *heap_new(size_t size)
{
	uintptr_t start = heap_next;

	heap_next += size;
	if (heap_next > heap_end) {
		heap_end = system_call(BRK, heap_next + BREAK_STEP, 0, 0);
		if (heap_end < heap_next)
			system_call(EXIT, 1, 0, 0);
	}
	return (void *)start;
}

#define heap_zeroed heap_new
#define heap_delete(at, size) ((void)(at))
#define heap_at(at) (at)

#include "../heaps/structures.h"

static uint32_t keep_twelve_live(uint32_t n)
{
	uint32_t v[12] = { n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 };

	while (n--) {
#pragma GCC unroll 12
		for (int i = 0; i < 12; i++)
			v[i] = (v[i] << 7 | v[i] >> 25) + v[(i + 5) % 12];
	}
	return v[0];
}

static REAL_CALL uint32_t mix_six(uint32_t a, uint32_t b, uint32_t c,
				  uint32_t d, uint32_t e, uint32_t f)
{
	return (a + b) ^ (c + d) ^ (e + f);
}

/* Exact in any precision, so the x87 gives the same answer. */
static REAL_CALL double scale(double x, double by, double plus)
{
	return x * by + plus;
}

static uint32_t repeat(enum job job, uint32_t n)
{
	uint32_t total = 0;

	if (job == REGISTERS)
		return keep_twelve_live(n);
	if (job == CALLS)
		for (uint32_t i = 0; i < n; i++)
			total += mix_six(i, n, i * 3, 4, i >> 2, 6);
	if (job == FLOATING_POINT)
		for (uint32_t i = 0; i < n; i++)
			total += (uint32_t)(int32_t)scale((int32_t)(i % 1024),
							  1.5, 0.25);
	if (job == POSITION_INDEPENDENT)
		for (uint32_t i = 0; i < n; i++)
			total += touch_globals(i);
	if (job == SYSTEM_CALLS)
		for (uint32_t i = 0; i < n; i++)
			total += system_call(GETPPID, 0, 0, 0) > 0;
	return total;
}

void bare_main(uint32_t job, uint32_t items)
{
	heap_next = heap_end = system_call(BRK, 0, 0, 0);
	checkpoint(0);
	if (job < REGISTERS) {
		run_structure(job, items);
		return;
	}
	checkpoint(0);
	checkpoint(repeat(job, items));
}
