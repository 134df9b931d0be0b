/* SPDX-License-Identifier: MIT */
/*
 * Linked structures, written once. The includer defines the type link_t, which
 * is 0 for none, and heap_new(), heap_zeroed(), heap_delete() and heap_at().
 * This needs no libc, and no 64-bit division.
 */
#include <stddef.h>

#include "../checkpoint.h"
#include "heaps.h"

#define NEW(type) heap_new(sizeof(struct type))
#define AT(type, at) ((struct type *)heap_at(at))

struct entry {
	uint32_t key, value;
	link_t next;
};

struct branch {
	link_t children[2];
};

struct search_node {
	link_t children[2];
	uint32_t key;
};

struct cell {
	link_t next;
	uint32_t value;
};

struct map {
	link_t *buckets;
	uint32_t mask;
};

/* A one-to-one scramble, so that the keys are distinct and look random. */
static inline uint32_t scramble(uint32_t x)
{
	x = (x ^ x >> 16) * 0x7feb352d;
	x = (x ^ x >> 15) * 0x846ca68b;
	return x ^ x >> 16;
}

static inline uint32_t random_below(uint32_t n, uint32_t i)
{
	return (uint32_t)((uint64_t)scramble(~i) * n >> 32);
}

static inline struct entry *find(link_t at, uint32_t key)
{
	for (; at; at = AT(entry, at)->next)
		if (AT(entry, at)->key == key)
			return AT(entry, at);
	return NULL;
}

static uint32_t build_map(struct map *out, uint32_t n)
{
	struct map map = { .mask = 1 };
	uint32_t added = 0;

	while (map.mask < n - 1)
		map.mask = map.mask * 2 + 1;
	map.buckets = heap_zeroed(((size_t)map.mask + 1) * sizeof(link_t));

	for (uint32_t i = 0; i < n; i++) {
		uint32_t key = scramble(i);
		link_t *bucket = &map.buckets[key & map.mask], new;

		if (find(*bucket, key))
			continue;
		new = NEW(entry);
		*AT(entry, new) = (struct entry){ key, i, *bucket };
		*bucket = new;
		added++;
	}
	*out = map;
	return added;
}

static uint32_t look_up(struct map map, uint32_t n)
{
	uint32_t total = 0;

	for (uint32_t i = 0; i < LOOKUPS; i++) {
		uint32_t key = scramble(random_below(n, i));
		const struct entry *entry =
			find(map.buckets[key & map.mask], key);

		total += entry ? entry->value : 0;
	}
	return total;
}

/* Balanced, with the keys from @low to below @high. */
static link_t build_search_tree(uint32_t low, uint32_t high)
{
	uint32_t key = low + (high - low) / 2;
	link_t node = NEW(search_node);
	link_t left = low < key ? build_search_tree(low, key) : 0;
	link_t right = key + 1 < high ? build_search_tree(key + 1, high) : 0;

	*AT(search_node, node) = (struct search_node){ { left, right }, key };
	return node;
}

static uint32_t search(link_t root, uint32_t n)
{
	uint32_t steps = 0;

	for (uint32_t i = 0; i < SEARCHES; i++) {
		uint32_t key = random_below(n, i);

		for (link_t at = root; at && AT(search_node, at)->key != key;
		     steps++)
			at = AT(search_node, at)
				     ->children[key > AT(search_node, at)->key];
	}
	return steps;
}

static link_t build_tree(uint32_t n)
{
	link_t node = NEW(branch);
	link_t left = n > 1 ? build_tree(n / 2) : 0;
	link_t right = n > 2 ? build_tree((n - 1) / 2) : 0;

	*AT(branch, node) = (struct branch){ { left, right } };
	return node;
}

static uint32_t walk_tree(link_t at)
{
	uint32_t nodes = 0;

	for (; at; at = AT(branch, at)->children[1]) {
		link_t left = AT(branch, at)->children[0];

		nodes += 1 + (left ? walk_tree(left) : 0);
	}
	return nodes;
}

static uint32_t build_and_walk_list(uint32_t n)
{
	uint32_t total = 0;
	link_t head = 0;

	for (uint32_t i = 0; i < n; i++) {
		link_t new = NEW(cell);

		*AT(cell, new) = (struct cell){ head, i };
		head = new;
	}
	for (; head; head = AT(cell, head)->next)
		total += AT(cell, head)->value;
	return total;
}

/* Two sizes, a thousand objects at a time, each written and read once. */
static uint32_t allocate_and_free(uint32_t n)
{
	enum {
		PAIRS = 500,
		SMALL = 16,
		LARGE = 48
	};
	link_t small[PAIRS], large[PAIRS];
	uint32_t total = 0;

	for (uint32_t done = 0; done < n; done += 2 * PAIRS) {
		for (uint32_t i = 0; i < PAIRS; i++) {
			small[i] = heap_new(SMALL);
			AT(entry, small[i])->key = i;
			large[i] = heap_new(LARGE);
			AT(entry, large[i])->key = done;
		}
		for (uint32_t i = 0; i < PAIRS; i++) {
			total += AT(entry, small[i])->key +
				 AT(entry, large[i])->key;
			heap_delete(small[i], SMALL);
			heap_delete(large[i], LARGE);
		}
	}
	return total;
}

/* Makes the last two stops of checkpoint.h. */
static void run_structure(enum job job, uint32_t n)
{
	struct map map = { 0 };

	if (job == HASH_LOOKUP)
		build_map(&map, n);
	checkpoint(0);

	switch (job) {
	case HASH_BUILD:
		checkpoint(build_map(&map, n));
		break;
	case HASH_LOOKUP:
		checkpoint(look_up(map, n));
		break;
	case SEARCH_TREE:
		checkpoint(search(build_search_tree(0, n), n));
		break;
	case FULL_TREE:
		checkpoint(walk_tree(build_tree(n)));
		break;
	case LIST:
		checkpoint(build_and_walk_list(n));
		break;
	default:
		checkpoint(allocate_and_free(n));
	}
}
