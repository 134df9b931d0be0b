// SPDX-License-Identifier: MIT
/* A core has a segment for each mapping, and a note that names those of files. */
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "program/core.h"

#define MAX_NOTE_BYTES (256 << 20)

struct file_note {
	const unsigned char *bytes;
	size_t size;
	const struct abi *abi;
};

static uint64_t word_of(struct file_note note, size_t index)
{
	size_t size = note.abi->word_bits / 8;
	uint64_t word = 0;

	for (size_t i = 0; i < size; i++)
		word = word << 8 |
		       note.bytes[index * size +
				  (note.abi->big_endian ? i : size - 1 - i)];
	return word;
}

/* It has a count, a page size, three words for each file, and then their names. */
static bool read_file_note(struct file_note note, struct mappings *mappings)
{
	size_t word_size = note.abi->word_bits / 8,
	       words = note.size / word_size;
	const char *name, *end = (const char *)note.bytes + note.size;
	uint64_t count;

	if (words < 2 || (count = word_of(note, 0)) > (words - 2) / 3)
		return false;
	name = (const char *)note.bytes + (2 + 3 * count) * word_size;
	for (size_t i = 0; i < count; i++, name += strlen(name) + 1) {
		if (!memchr(name, '\0', (size_t)(end - name)))
			return false;
		add_mapping(mappings, word_of(note, 2 + 3 * i),
			    word_of(note, 3 + 3 * i) - 1, name, true);
	}
	return true;
}

static bool read_core_notes(Elf *elf, const GElf_Phdr *segment,
			    const struct abi *abi, struct mappings *mappings)
{
	Elf_Data *data =
		segment->p_filesz > MAX_NOTE_BYTES ?
			NULL :
			elf_getdata_rawchunk(elf, (int64_t)segment->p_offset,
					     segment->p_filesz, ELF_T_NHDR);
	size_t owner_at, data_at;
	GElf_Nhdr header;

	for (size_t at = 0; data && (at = gelf_getnote(data, at, &header,
						       &owner_at, &data_at));)
		if (header.n_type == NT_FILE)
			return read_file_note(
				(struct file_note){
					(const unsigned char *)data->d_buf +
						data_at,
					header.n_descsz, abi },
				mappings);
	return data;
}

static bool read_core_elf(Elf *elf, struct abi *abi, struct mappings *mappings,
			  struct error *error)
{
	bool has_notes = false;
	GElf_Phdr segment;
	GElf_Ehdr header;
	size_t count;

	if (!gelf_getehdr(elf, &header) || header.e_type != ET_CORE)
		return set_error(
			error,
			"not a core dump; unpack it first if it is compressed");
	*abi = find_abi(header.e_machine,
			header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
			header.e_ident[EI_DATA] == ELFDATA2MSB);
	if (elf_getphdrnum(elf, &count) || count < header.e_phnum ||
	    count > MAX_MAPPINGS)
		return set_error(error, "truncated, or has over %d mappings",
				 MAX_MAPPINGS);
	for (size_t i = 0; i < count; i++) {
		if (!gelf_getphdr(elf, (int)i, &segment))
			return set_error(error,
					 "truncated in its table of segments");
		/* The notes come first, so a file's name is found before its bare segment. */
		if (segment.p_type == PT_NOTE && !has_notes) {
			has_notes = true;
			if (!read_core_notes(elf, &segment, abi, mappings))
				return set_error(
					error,
					"its notes are truncated or malformed");
		}
		if (segment.p_type == PT_LOAD && segment.p_memsz)
			add_mapping(mappings, segment.p_vaddr,
				    segment.p_vaddr + segment.p_memsz - 1, "",
				    segment.p_flags);
	}
	return mappings->count || set_error(error, "lists no mappings");
}

bool read_core(int fd, struct abi *abi, struct mappings *mappings,
	       struct error *error)
{
	bool is_read;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	is_read = read_core_elf(elf, abi, mappings, error);
	elf_end(elf);
	return is_read;
}
