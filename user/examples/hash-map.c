// SPDX-License-Identifier: MIT
/*
 * A chained hash map on 32-bit references, which counts the words on standard
 * input and prints the commonest. An entry takes 12 bytes and its word; with
 * pointers and malloc it would take 32 and its word.
 */
#include <ptrtag.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GRANULARITY 4

struct entry {
	ptrtag_ref next;
	uint32_t hash, count;
	char word[];
};

struct map {
	struct ptrtag_pool pool;
	ptrtag_ref *buckets;
	size_t nr_buckets, nr_entries;
};

static struct entry *entry_at(const struct map *map, ptrtag_ref ref)
{
	return ptrtag_decompress(ptrtag_space_of(&map->pool, GRANULARITY), ref);
}

static uint32_t hash_of(const char *word)
{
	uint32_t hash = 2166136261;

	while (*word)
		hash = (hash ^ (unsigned char)*word++) * 16777619;
	return hash;
}

static void link_entry(struct map *map, ptrtag_ref ref)
{
	struct entry *entry = entry_at(map, ref);
	ptrtag_ref *bucket = &map->buckets[entry->hash & (map->nr_buckets - 1)];

	entry->next = *bucket;
	*bucket = ref;
}

/* The buckets live in the pool too: it takes objects of any size. */
static bool grow(struct map *map)
{
	size_t old_size = map->nr_buckets, size = old_size ? 2 * old_size : 16;
	ptrtag_ref *buckets =
		ptrtag_pool_alloc(&map->pool, size * sizeof(*buckets));
	ptrtag_ref *old = map->buckets;

	if (!buckets)
		return false;
	map->buckets = memset(buckets, 0, size * sizeof(*buckets));
	map->nr_buckets = size;
	for (size_t i = 0; i < old_size; i++) {
		for (ptrtag_ref ref = old[i], next; !ptrtag_ref_is_null(ref);
		     ref = next) {
			next = entry_at(map, ref)->next;
			link_entry(map, ref);
		}
	}
	ptrtag_pool_free(&map->pool, old, old_size * sizeof(*old));
	return true;
}

/* NULL if the pool has no room. */
static struct entry *find_or_add(struct map *map, const char *word)
{
	uint32_t hash = hash_of(word);
	size_t length = strlen(word) + 1;
	struct entry *entry;
	ptrtag_ref ref;

	if (map->nr_entries == map->nr_buckets && !grow(map))
		return NULL;
	for (entry = entry_at(map, map->buckets[hash & (map->nr_buckets - 1)]);
	     entry; entry = entry_at(map, entry->next))
		if (entry->hash == hash && !strcmp(entry->word, word))
			return entry;

	ref = ptrtag_ref_alloc(&map->pool, sizeof(*entry) + length);
	entry = entry_at(map, ref);
	if (!entry)
		return NULL;
	*entry = (struct entry){ .hash = hash };
	memcpy(entry->word, word, length);
	link_entry(map, ref);
	map->nr_entries++;
	return entry;
}

static struct map counts;

static _Noreturn void fail(void)
{
	fprintf(stderr, "hash-map: %s\n", counts.pool.error);
	exit(1);
}

int main(void)
{
	const struct ptrtag_pool_options options = { .granularity =
							     GRANULARITY };
	const struct entry *commonest = NULL;
	char word[256];

	if (ptrtag_pool_init(&counts.pool, &options) < 0)
		fail();
	while (scanf("%255s", word) == 1) {
		struct entry *entry = find_or_add(&counts, word);

		if (!entry)
			fail();
		entry->count++;
		if (!commonest || entry->count > commonest->count)
			commonest = entry;
	}

	printf("%zu different words\n", counts.nr_entries);
	if (commonest)
		printf("%s: %u times\n", commonest->word, commonest->count);
	ptrtag_pool_destroy(&counts.pool);
	return 0;
}
