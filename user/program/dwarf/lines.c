// SPDX-License-Identifier: MIT
/* The source line of each site, from the file's debug information or its debug file's. */
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/print.h"
#include "program/elf/reader.h"

#define DEBUG_FILES "/usr/lib/debug/.build-id"
#define LONGEST_BUILD_ID 64

static void name_lines_in(struct program *program, Dwarf_Die *unit,
			  uint64_t start, uint64_t end)
{
	for (struct site *site = first_site_from(program, start);
	     site < program->sites + program->nr_sites && site->address < end &&
	     !site->source;
	     site++) {
		Dwarf_Line *line = dwarf_getsrc_die(unit, site->address);
		const char *source = line ? dwarf_linesrc(line, NULL, NULL) :
					    NULL;

		if (source && !dwarf_lineno(line, &site->line))
			site->source =
				or_out_of_memory(strndup(source, PATH_MAX));
	}
}

/* clang writes no table of ranges, so each unit is asked for its own. */
static void read_lines(struct program *program, Dwarf *dwarf)
{
	Dwarf_Addr base, start, end;
	Dwarf_Die unit;

	for (Dwarf_CU *each = NULL;
	     !dwarf_get_units(dwarf, each, &each, NULL, NULL, &unit, NULL);)
		for (ptrdiff_t at = 0;
		     unit.addr &&
		     (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;)
			/* The linker moves a function that it drops to address 0. */
			if (start)
				name_lines_in(program, &unit, start, end);
}

static int open_debug_file(Elf *elf)
{
	char path[sizeof(DEBUG_FILES "//.debug") + 2 * LONGEST_BUILD_ID], *end;
	const void *id;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &id);

	if (size < 2 || size > LONGEST_BUILD_ID)
		return -1;
	end = stpcpy(path, DEBUG_FILES);
	for (ssize_t i = 0; i < size; i++)
		end += sprintf(end, "%s%02x", i < 2 ? "/" : "",
			       ((const unsigned char *)id)[i]);
	stpcpy(end, ".debug");
	return open(path, O_RDONLY | O_CLOEXEC);
}

void name_lines(struct reader *reader)
{
	Dwarf *dwarf = dwarf_begin_elf(reader->elf, DWARF_C_READ, NULL);
	struct reader debug = *reader;
	int fd = dwarf ? -1 : open_debug_file(reader->elf);

	if (fd >= 0)
		dwarf = dwarf_begin(fd, DWARF_C_READ);
	if (dwarf) {
		debug.elf = dwarf_getelf(dwarf);
		if (fd >= 0)
			name_functions(&debug);
		read_lines(reader->program, dwarf);
		dwarf_end(dwarf);
	}
	if (fd >= 0)
		close(fd);
}
