// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <string.h>

#include "common/array.h"
#include "common/not-text.h"
#include "mappings.h"

/* A longer line is no mapping's, as a name has at most PATH_MAX bytes. */
#define LONGEST_LINE 8192
#define MAX_LINES (30 * MAX_MAPPINGS) /* smaps has so many for each */
#define BLANKS " \t"
#define PAGE_MASK 0xfff

void add_mapping(struct mappings *mappings, uint64_t start, uint64_t last,
		 const char *name, bool is_accessible)
{
	mappings->all = with_room(mappings->all, mappings->count,
				  sizeof(*mappings->all));
	mappings->all[mappings->count++] = (struct mapping){ start, last,
							     copy_or_die(name),
							     is_accessible };
}

void free_mappings(struct mappings *mappings)
{
	while (mappings->count)
		free(mappings->all[--mappings->count].name);
	free(mappings->all);
	mappings->all = NULL;
}

const struct mapping *mapping_at(const struct mappings *mappings,
				 uint64_t address)
{
	for (size_t i = 0; i < mappings->count; i++)
		if (address >= mappings->all[i].start &&
		    address <= mappings->all[i].last)
			return &mappings->all[i];
	return NULL;
}

/* A tombstone has an apostrophe in the middle of an address. NULL if there is none. */
static char *take_address(char *text, uint64_t *address)
{
	char *end;

	if (!isxdigit((unsigned char)*text))
		return NULL;
	*address = strtoull(text, &end, 16);
	if (*end == '\'' && isxdigit((unsigned char)end[1]))
		*address = *address << 32 | strtoull(end + 1, &end, 16);
	return end;
}

/* The name is what follows the numbers and the permissions. */
static const char *take_name(char *text, bool *is_accessible)
{
	*is_accessible = true;
	for (;;) {
		size_t length;

		text += strspn(text, BLANKS);
		length = strcspn(text, BLANKS);
		if (!length || strspn(text, "0123456789abcdefx:rwps-") < length)
			return text;
		if (!strncmp(text, "---", 3))
			*is_accessible = false;
		text += length;
	}
}

/* Returns whether it begins like a mapping, and yet is none. */
static bool take_line(char *line, struct mappings *mappings)
{
	uint64_t start, end;
	bool is_accessible, has_dash;
	const char *name;

	/* A tombstone points an arrow at the mapping of the fault. */
	line = take_address(line + strspn(line, BLANKS "->\""), &start);
	if (!line || (*line != '-' && !strspn(line, BLANKS)))
		return false;
	has_dash = *line == '-';
	line += has_dash ? 1 : strspn(line, BLANKS);
	if (!has_dash && strncmp(line, "0x", 2) != 0)
		return false;
	line = take_address(line, &end);
	if (start & PAGE_MASK || start <= PAGE_MASK)
		return false;
	/* A tombstone gives the last byte, and the others the one after it. */
	if (!line || end <= start || (end + 1) & PAGE_MASK & ~1 ||
	    !strspn(line, BLANKS))
		return has_dash;
	name = take_name(line, &is_accessible);
	add_mapping(mappings, start, (end - 1) | PAGE_MASK, name,
		    is_accessible);
	return false;
}

bool read_mappings(FILE *file, struct mappings *mappings, struct error *error)
{
	char line[LONGEST_LINE] = "";

	for (size_t number = 1; fgets(line, sizeof(line), file); number++) {
		const char *why =
			number == 1 ? why_not_text(line, strlen(line)) : NULL;
		size_t length = strlen(line), skipped = 0;

		if (why)
			return set_error(error, "%s", why);
		if (number > MAX_LINES || mappings->count == MAX_MAPPINGS)
			return set_error(error, "has over %d mappings",
					 MAX_MAPPINGS);
		if (!length || (line[length - 1] != '\n' && !feof(file)))
			return set_error(
				error,
				"line %zu is not text, or has over %d bytes",
				number, LONGEST_LINE);
		while (length && isspace((unsigned char)line[length - 1]))
			line[--length] = '\0';
		if (!strncmp(line, UTF8_BOM, strlen(UTF8_BOM)))
			skipped = strlen(UTF8_BOM);
		for (char *rest = line + skipped; rest;)
			if (take_line(strsep(&rest, "\r"), mappings))
				return set_error(
					error,
					"line %zu is a mapping that is damaged or cut short",
					number);
	}
	if (ferror(file))
		return set_error(error, "%s", strerror(errno));
	return mappings->count ||
	       set_error(
		       error,
		       "lists no mappings, as /proc/PID/maps, gdb or a tombstone would");
}

bool read_mappings_of(int pid, struct mappings *mappings, struct error *error)
{
	char path[32];
	FILE *file;
	bool is_read;

	snprintf(path, sizeof(path), "/proc/%d/maps", pid);
	file = fopen(path, "re");
	if (!file)
		return set_error(error, "%s",
				 errno == ENOENT ? "no such process" :
						   strerror(errno));
	is_read = read_mappings(file, mappings, error);
	fclose(file);
	return is_read;
}
