// SPDX-License-Identifier: MIT
/* ld.so.cache, in the format that glibc has read since 2.2 and written alone since 2.32. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/json.h"
#include "common/print.h"
#include "loader.h"

#define MAGIC "glibc-ld.so.cache1.1"

struct header {
	char magic[sizeof(MAGIC) - 1];
	uint32_t count, rest[6];
};

/* The strings are counted from the header. */
struct entry {
	uint32_t flags, name, path, unused;
	uint64_t hardware_needs;
};

/* @bytes ends with a NUL that @size does not count. */
static void add_entries(json_t *libraries, const char *bytes, size_t size)
{
	/* An older table may come first. */
	const char *start = memmem(bytes, size, MAGIC, strlen(MAGIC));
	struct header header;
	struct entry entry;

	size = start ? size - (size_t)(start - bytes) : 0;
	if (size < sizeof(header))
		return;
	memcpy(&header, start, sizeof(header));
	if (header.count > (size - sizeof(header)) / sizeof(entry))
		return;
	for (size_t i = 0; i < header.count; i++) {
		const char *name;

		memcpy(&entry, start + sizeof(header) + i * sizeof(entry),
		       sizeof(entry));
		/* A variant for some CPUs has a plain twin, which is for every host. */
		if (entry.name >= size || entry.path >= size ||
		    entry.hardware_needs ||
		    strnlen(start + entry.name, PATH_MAX) == PATH_MAX ||
		    strnlen(start + entry.path, PATH_MAX) == PATH_MAX)
			continue;
		name = start + entry.name;
		if (!json_object_get(libraries, name))
			require_memory(!json_object_set_new_nocheck(
				libraries, name, json_array()));
		json_add(json_object_get(libraries, name),
			 json_string_nocheck(start + entry.path));
	}
}

static void add_file(json_t *libraries, const char *name)
{
	int fd = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);

	if (size > 0 && size <= LARGEST_LOADER_CACHE) {
		char *bytes = or_out_of_memory(calloc((size_t)size + 1, 1));

		if (pread(fd, bytes, (size_t)size, 0) == size)
			add_entries(libraries, bytes, (size_t)size);
		free(bytes);
	}
	if (fd >= 0)
		close(fd);
}

const json_t *cached_library_paths(struct tree *tree, const char *name)
{
	if (!tree->cached_libraries) {
		const struct node *cache = find_file(tree, LOADER_CACHE);

		tree->cached_libraries = json_object();
		if (cache && tree->cache)
			add_file(tree->cached_libraries, cache->name);
		else if (cache && cache->content->bytes)
			add_entries(tree->cached_libraries,
				    cache->content->bytes,
				    cache->content->size);
	}
	return json_object_get(tree->cached_libraries, name);
}
