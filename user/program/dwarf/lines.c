// SPDX-License-Identifier: MIT
/* The source line of each site, from the file's debug information or its debug file's. */
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <string.h>
#include <unistd.h>

#include "common/print.h"
#include "debug-file.h"
#include "program/elf/reader.h"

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

void name_lines(struct reader *reader)
{
	Dwarf *dwarf = dwarf_begin_elf(reader->elf, DWARF_C_READ, NULL);
	struct reader debug = *reader;
	const void *id = NULL;
	ssize_t id_size = dwarf ? 0 : dwelf_elf_gnu_build_id(reader->elf, &id);
	int fd = open_debug_file("", id, id_size);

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
