/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Ways to use a heap that strand memory in a simple allocator. The tests run them
 * on the pool, and `make targets` on mimalloc too. Each keeps about @live bytes,
 * and checks that no object is overwritten. With -DMIMALLOC, a heap is nothing.
 */
#ifndef SELFTESTS_WORKLOADS_H
#define SELFTESTS_WORKLOADS_H

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/random.h"
#include "lib/util.h"
#include "workload-names.h"

#ifdef MIMALLOC
#include <mimalloc.h>
#define open_heap(heap) ((void)(heap))
#define close_heap(heap) ((void)(heap))
#define heap_alloc(heap, size)                                               \
	((void)(heap), (size) <= MI_SMALL_SIZE_MAX ? mi_malloc_small(size) : \
						     mi_malloc(size))
#define heap_free(heap, p, size) ((void)(heap), mi_free(p))
#define heap_resize(heap, p, old, size) \
	((void)(heap), (void)(old), mi_realloc(p, size))
#else
#define open_heap(heap) \
	(ptrtag_pool_share(heap, &main_heap) ? abort() : (void)0)
#define close_heap ptrtag_pool_destroy
#define heap_alloc ptrtag_pool_alloc
#define heap_free ptrtag_pool_free
#define heap_resize ptrtag_pool_resize
#endif

static struct ptrtag_pool main_heap;

/* An object holds its size, at least 8, and ends in its low byte. */
static inline void *stamp(unsigned char *p, uint32_t size)
{
	if (!p)
		abort();
	for (size_t at = 0; at < size; at += 4096)
		p[at] = 1;
	memcpy(p, &size, sizeof(size));
	p[size - 1] = (unsigned char)size;
	return p;
}

static inline uint32_t size_of(const unsigned char *p)
{
	uint32_t size;

	memcpy(&size, p, sizeof(size));
	if (p[size - 1] != (unsigned char)size)
		abort();
	return size;
}

static inline void *make(struct ptrtag_pool *heap, size_t size)
{
	return stamp(heap_alloc(heap, size), (uint32_t)size);
}

static inline void drop(struct ptrtag_pool *heap, void *p)
{
	size_t size = p ? size_of(p) : 0;

	heap_free(heap, p, size);
	(void)size;
}

static inline void **new_slots(size_t n)
{
	return calloc(n, sizeof(void *)) ?: (abort(), NULL);
}

static inline void drop_all(void **slots, size_t n)
{
	for (size_t i = 0; i < n; i++)
		drop(&main_heap, slots[i]);
	free(slots);
}

/* One size after another; one object in @survivors stays for good, or none. */
static inline void in_phases(size_t live, size_t survivors)
{
	void **slots = new_slots(live / 64);
	uint64_t seed = 1;

	for (size_t size = 64; size <= 1024; size += 48) {
		for (size_t i = 0; i < live / size; i++)
			slots[i] = make(&main_heap, size);
		for (size_t i = 0; i < live / size; i++)
			if (!survivors || next_random(&seed) % survivors)
				drop(&main_heap, slots[i]);
	}
	free(slots);
}

static inline void shifting_sizes(size_t live)
{
	in_phases(live, 0);
}

static inline void survivors(size_t live)
{
	in_phases(live, 100);
}

static inline void grow_together(size_t live, size_t step, size_t most)
{
	void **slots = new_slots(live / most);

	for (size_t size = step; size <= most; size += step)
		for (size_t i = 0; i < live / most; i++)
			slots[i] = stamp(
				heap_resize(&main_heap, slots[i],
					    slots[i] ? size_of(slots[i]) : 0,
					    size),
				(uint32_t)size);
	drop_all(slots, live / most);
}

static inline void growing_strings(size_t live)
{
	grow_together(live, 8, 1000);
}

static inline void growing_buffers(size_t live)
{
	grow_together(live, 4000, 200000);
}

/* Every other object gives way to one that is a little larger, and again among those. */
static inline void creeping_sizes(size_t live)
{
	const size_t n = live / 1000;
	void **slots = new_slots(n);

	for (size_t size = 904, step = 1; step <= 16; size += 24, step *= 2) {
		for (size_t i = 0; i < n; i += step)
			drop(&main_heap, slots[i]);
		for (size_t i = 0; i < n; i += step)
			slots[i] = make(&main_heap, size);
	}
	drop_all(slots, n);
}

/* Replaces objects at random. The mean size drifts from @least to @most. */
static inline void churn(size_t live, size_t least, size_t most)
{
	const size_t nr_slots = live / least;
	void **slots = new_slots(nr_slots);
	size_t n = nr_slots;
	uint64_t seed = 2;

	for (size_t mean = least; mean <= most; mean += mean / 2) {
		for (; n > live / mean; slots[n] = NULL)
			drop(&main_heap, slots[--n]);
		for (size_t turn = 0; turn < 2 * n; turn++) {
			void **slot = &slots[next_random(&seed) % n];

			drop(&main_heap, *slot);
			*slot = make(&main_heap,
				     8 + next_random(&seed) % (2 * mean));
		}
	}
	drop_all(slots, n);
}

static inline void small_churn(size_t live)
{
	churn(live, 64, 600);
}

static inline void large_churn(size_t live)
{
	churn(live, 2000, 200000);
}

static inline void *keep_one(void *unused)
{
	struct ptrtag_pool heap;

	open_heap(&heap);
	make(&heap, 32);
	close_heap(&heap);
	return unused;
}

static inline void short_threads(size_t live)
{
	for (size_t i = 0; i < live / 8192; i++) {
		pthread_t thread;

		if (pthread_create(&thread, NULL, keep_one, NULL))
			abort();
		pthread_join(thread, NULL);
	}
}

/* A ring of parcels from one thread to another. */
#define PARCEL 1024
#define NR_PARCELS 16
static struct {
	atomic_size_t sent;
	void *objects[NR_PARCELS][PARCEL]; /* which keeps the two counts apart */
	atomic_size_t freed;
	size_t total;
} ring;

static inline void *consume(void *unused)
{
	struct ptrtag_pool heap;

	open_heap(&heap);
	for (size_t i = 0; i < ring.total; ring.freed = ++i) {
		while (ring.sent == i)
			sched_yield();
		for_each(object, ring.objects[i % NR_PARCELS])
			drop(&heap, *object);
	}
	close_heap(&heap);
	return unused;
}

/* Nothing stays alive: ten times @live passes through. */
static inline void hand_over(size_t live, size_t nr_sizes)
{
	pthread_t consumer;

	ring.total = 10 * live / PARCEL / (56 + 8 * nr_sizes);
	if (pthread_create(&consumer, NULL, consume, NULL))
		abort();
	for (size_t i = 0, size = 64; i < ring.total; ring.sent = ++i) {
		while (i - ring.freed == NR_PARCELS)
			sched_yield();
		for_each(object, ring.objects[i % NR_PARCELS]) {
			*object = make(&main_heap, size);
			size = size + 8 < 64 + 8 * nr_sizes ? size + 8 : 64;
		}
	}
	pthread_join(consumer, NULL);
}

static inline void handing_over(size_t live)
{
	hand_over(live, 1);
}

static inline void handing_over_many_sizes(size_t live)
{
	hand_over(live, 30);
}

#endif
