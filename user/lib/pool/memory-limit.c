// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "memory-limit.h"

static const struct hierarchy {
	const char *controllers; /* as /proc/self/cgroup lists them */
	const char *mount, *limits[2];
	const char *in_use; /* the key in memory.stat; the page cache gives way */
} hierarchies[] = {
	{ "::", "/sys/fs/cgroup", { "memory.max", "memory.high" }, "anon " },
	{ ":memory:",
	  "/sys/fs/cgroup/memory",
	  { "memory.limit_in_bytes", "memory.memsw.limit_in_bytes" },
	  "total_rss " },
};

/* The number after @key at the start of a line; @otherwise if there is none. */
static uint64_t number_in(const char *directory, const char *name,
			  const char *key, uint64_t otherwise)
{
	char line[PATH_MAX + NAME_MAX], *end;
	uint64_t number = otherwise;
	FILE *file;

	snprintf(line, sizeof(line), "%s/%s", directory, name);
	file = fopen(line, "re");
	while (file && fgets(line, sizeof(line), file)) {
		if (strncmp(line, key, strlen(key)) != 0)
			continue;
		number = strtoull(line + strlen(key), &end, 10);
		if (end == line + strlen(key))
			number = otherwise;
		break;
	}
	if (file)
		fclose(file);
	return number;
}

/* Every ancestor's limit binds. In a container, the mount itself is our group. */
static uint64_t room_in_group(const struct hierarchy *hierarchy,
			      const char *group)
{
	uint64_t room = UINT64_MAX;
	char directory[PATH_MAX];

	snprintf(directory, sizeof(directory), "%s%.*s", hierarchy->mount,
		 (int)strcspn(group, "\n"), group);
	while (strlen(directory) >= strlen(hierarchy->mount)) {
		uint64_t in_use = number_in(directory, "memory.stat",
					    hierarchy->in_use, 0);

		for_each(name, hierarchy->limits) {
			uint64_t limit =
				number_in(directory, *name, "", UINT64_MAX);

			room = MIN(room, limit - MIN(limit, in_use));
		}
		*strrchr(directory, '/') = '\0';
	}
	return room;
}

uint64_t ptrtag_room_in_cgroups(void)
{
	FILE *file = fopen("/proc/self/cgroup", "re");
	uint64_t room = UINT64_MAX;
	char line[PATH_MAX];

	while (file && fgets(line, sizeof(line), file)) {
		const char *controllers = strchr(line, ':');

		for_each(hierarchy, hierarchies) {
			size_t length = strlen(hierarchy->controllers);

			if (controllers &&
			    !strncmp(controllers, hierarchy->controllers,
				     length))
				room = MIN(room,
					   room_in_group(hierarchy,
							 controllers + length));
		}
	}
	if (file)
		fclose(file);
	return room;
}

uint64_t ptrtag_available_memory(void)
{
	return number_in("/proc", "meminfo", "MemAvailable:", UINT64_MAX >> 10)
	       << 10;
}
