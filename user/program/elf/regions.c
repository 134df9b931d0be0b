// SPDX-License-Identifier: MIT
/* Where a file's code and constants are: by its sections, or else by its segments. */
#include <string.h>

#include "common/array.h"
#include "reader.h"

/* Each decoded instruction is looked for in all of them. */
#define MOST_SECTIONS 64

static void add_region(struct reader *reader, struct regions *regions,
		       uint64_t offset, uint64_t size, uint64_t address)
{
	if (offset > reader->file_size || size > reader->file_size - offset)
		return;
	regions->all =
		with_room(regions->all, regions->count, sizeof(*regions->all));
	regions->all[regions->count++] =
		(struct region){ reader->bytes + offset, (size_t)size,
				 address };
	regions->size += size;
}

const char *section_name(const struct reader *reader, const GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(reader->elf, &names))
		return "";
	return elf_strptr(reader->elf, names, header->sh_name) ?: "";
}

static void find_sections(struct reader *reader)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL;
	     (section = elf_nextscn(reader->elf, section));) {
		if (!gelf_getshdr(section, &header) ||
		    header.sh_type != SHT_PROGBITS ||
		    !(header.sh_flags & SHF_ALLOC))
			continue;
		if (header.sh_flags & SHF_EXECINSTR)
			add_region(reader, &reader->code, header.sh_offset,
				   header.sh_size, header.sh_addr);
		else if (strstr(section_name(reader, &header), "rodata"))
			add_region(reader, &reader->constants, header.sh_offset,
				   header.sh_size, header.sh_addr);
	}
}

static void find_segments(struct reader *reader)
{
	GElf_Phdr segment;

	reader->code.count = reader->constants.count = 0;
	reader->code.size = reader->constants.size = 0;
	for (int i = 0; gelf_getphdr(reader->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		if (segment.p_flags & PF_X)
			add_region(reader, &reader->code, segment.p_offset,
				   segment.p_filesz, segment.p_vaddr);
		if (segment.p_flags & PF_X || !(segment.p_flags & PF_W))
			add_region(reader, &reader->constants, segment.p_offset,
				   segment.p_filesz, segment.p_vaddr);
	}
}

bool find_regions(struct reader *reader)
{
	find_sections(reader);
	if (!reader->code.count || reader->code.count > MOST_SECTIONS)
		find_segments(reader);
	return (reader->code.size <= 2 * reader->file_size &&
		reader->constants.size <= 2 * reader->file_size) ||
	       set_error(reader->error,
			 "malformed: its sections or segments overlap");
}

const unsigned char *bytes_at_address(const struct reader *reader,
				      uint64_t address, uint64_t size)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(reader->elf, i, &segment); i++) {
		uint64_t offset = segment.p_offset + address - segment.p_vaddr;

		if (segment.p_type == PT_LOAD &&
		    address - segment.p_vaddr < segment.p_filesz)
			return offset <= reader->file_size &&
					       size <= reader->file_size -
							       offset ?
				       reader->bytes + offset :
				       NULL;
	}
	return NULL;
}
