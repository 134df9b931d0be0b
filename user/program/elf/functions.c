// SPDX-License-Identifier: MIT
/* The function that each site is in: by the symbols, or by Go's own table. */
#include <string.h>
#include <sys/param.h>

#include "common/array.h"
#include "common/print.h"
#include "reader.h"

#define LONGEST_NAME 1024

/* The tables of Go 1.18, and of 1.20 and later, agree in all that is read here. */
#define GO_1_18 0xfffffff0
#define GO_1_20 0xfffffff1
#define GO_HEADER_SIZE 72
#define GO_COUNT_AT 8
#define GO_TEXT_AT 24
#define GO_NAMES_AT 32
#define GO_FUNCTIONS_AT 64
#define GO_ENTRY_SIZE 8

struct site *first_site_from(const struct program *program, uint64_t address)
{
	return program->sites + first_from(program->sites, program->nr_sites,
					   sizeof(struct site),
					   offsetof(struct site, address),
					   address);
}

static void name_sites(struct program *program, uint64_t start, uint64_t size,
		       const char *name, size_t room)
{
	/* Functions do not nest, so a site that has a name ends the run. */
	for (struct site *site = first_site_from(program, start);
	     site < program->sites + program->nr_sites &&
	     site->address - start < size && !site->function;
	     site++)
		site->function = or_out_of_memory(
			strndup(name, MIN(room, LONGEST_NAME)));
}

static void name_by_symbols(struct reader *reader, Elf_Scn *section,
			    const GElf_Shdr *header)
{
	const Elf_Data *names =
		elf_getdata(elf_getscn(reader->elf, header->sh_link), NULL);
	Elf_Data *table = elf_getdata(section, NULL);
	GElf_Sym symbol;

	for (int i = 0; names && names->d_buf && gelf_getsym(table, i, &symbol);
	     i++)
		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		    symbol.st_shndx != SHN_UNDEF &&
		    symbol.st_name < names->d_size)
			name_sites(reader->program, symbol.st_value,
				   symbol.st_size,
				   (const char *)names->d_buf + symbol.st_name,
				   names->d_size - symbol.st_name);
}

/* 0 past the end of the table. */
static uint64_t go_number(const Elf_Data *table, uint64_t offset, size_t size)
{
	return offset <= table->d_size && size <= table->d_size - offset ?
		       number_at((const unsigned char *)table->d_buf + offset,
				 size) :
		       0;
}

/* An entry has a function's offset in the code, and that of its record, which has its name's. */
static void name_by_go_table(struct reader *reader, const Elf_Data *table,
			     uint64_t text)
{
	uint64_t magic = go_number(table, 0, 4),
		 names = go_number(table, GO_NAMES_AT, 8),
		 functions = go_number(table, GO_FUNCTIONS_AT, 8),
		 count = MIN(go_number(table, GO_COUNT_AT, 8),
			     table->d_size / GO_ENTRY_SIZE);

	if (magic != GO_1_18 && magic != GO_1_20)
		return;
	text = go_number(table, GO_TEXT_AT, 8) ?: text;
	for (uint64_t entry = functions; count--; entry += GO_ENTRY_SIZE) {
		uint64_t start = go_number(table, entry, 4);
		uint64_t record = functions + go_number(table, entry + 4, 4);
		uint64_t name = names + go_number(table, record + 4, 4);

		if (name < table->d_size)
			name_sites(reader->program, text + start,
				   go_number(table, entry + GO_ENTRY_SIZE, 4) -
					   start,
				   (const char *)table->d_buf + name,
				   table->d_size - (size_t)name);
	}
}

void name_functions(struct reader *reader)
{
	const Elf_Data *go_table = NULL;
	uint64_t text = 0;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL;
	     (section = elf_nextscn(reader->elf, section)) &&
	     gelf_getshdr(section, &header);) {
		const char *name = section_name(reader, &header);

		if (header.sh_type == SHT_SYMTAB ||
		    header.sh_type == SHT_DYNSYM)
			name_by_symbols(reader, section, &header);
		else if (!strcmp(name, ".text"))
			text = header.sh_addr;
		else if (strstr(name, ".gopclntab"))
			go_table = elf_rawdata(section, NULL);
	}
	if (go_table && go_table->d_buf)
		name_by_go_table(reader, go_table, text);
}
