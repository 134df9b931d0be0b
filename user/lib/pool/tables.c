// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "tables.h"

#define CACHE_LINE 64

bool ptrtag_tables_grow(struct tables *tables, const size_t sizes[MOST_TABLES])
{
	size_t old_offset = tables->mapped, offset = 0;
	char *map;

	for (size_t i = 0; i < MOST_TABLES; i++)
		offset += roundup(sizes[i], CACHE_LINE);
	map = tables->mapped ? mremap(tables->arrays[0], tables->mapped, offset,
				      MREMAP_MAYMOVE) :
			       mmap(NULL, offset, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (map == MAP_FAILED)
		return false;
	if (!tables->mapped)
		madvise(map, offset, MADV_NOHUGEPAGE);
	tables->mapped = offset;

	/* From the last, since each moves up. */
	for (size_t i = MOST_TABLES; i--;) {
		size_t old_size = roundup(tables->sizes[i], CACHE_LINE);

		offset -= roundup(sizes[i], CACHE_LINE);
		old_offset -= old_size;
		if (i) {
			memmove(map + offset, map + old_offset, old_size);
			memset(map + old_offset, 0,
			       MIN(old_size, offset - old_offset));
		}
		tables->arrays[i] = map + offset;
		tables->sizes[i] = sizes[i];
	}
	return true;
}

void ptrtag_tables_close(struct tables *tables)
{
	if (tables->mapped)
		munmap(tables->arrays[0], tables->mapped);
}
