// SPDX-License-Identifier: MIT
/* The headers and segments. Sections are optional, so little depends on them. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reader.h"

#define MAX_SEGMENTS 1024
/* For all notes and the dynamic section together. */
#define MAX_METADATA_BYTES (16 << 20)
#define LARGEST_PAGE BIT(21)

static bool is_in_file(struct reader *reader, uint64_t offset, uint64_t size,
		       const char *part)
{
	return !size ||
	       (offset <= reader->file_size &&
		size <= reader->file_size - offset) ||
	       complain(reader->problem,
			"truncated: the file ends at byte %" PRIu64
			", before %s does",
			reader->file_size, part);
}

/* A page must map one piece of the file, with one protection. */
static void limit_pages(struct binary *binary, const GElf_Phdr *segment,
			uint64_t last_byte_before)
{
	uint64_t *page = &binary->max_page_size;

	while (*page > 1 &&
	       ((segment->p_filesz &&
		 (segment->p_vaddr - segment->p_offset) % *page) ||
		last_byte_before / *page == segment->p_vaddr / *page))
		*page /= 2;
}

static bool read_segments(struct reader *reader, const GElf_Ehdr *header)
{
	uint64_t last_byte = UINT64_MAX, least_align = LARGEST_PAGE,
		 metadata = 0;
	struct binary *binary = reader->binary;
	GElf_Phdr segment;

	binary->max_page_size = LARGEST_PAGE;
	for (size_t i = 0; i < reader->nr_segments; i++) {
		if (!gelf_getphdr(reader->elf, (int)i, &segment))
			return malformed(reader, "program header");
		if (segment.p_type == PT_INTERP)
			binary->is_program = true;
		if (segment.p_type != PT_LOAD && segment.p_type != PT_NOTE &&
		    segment.p_type != PT_DYNAMIC)
			continue;
		if (!is_in_file(reader, segment.p_offset, segment.p_filesz,
				"a segment"))
			return false;

		if (segment.p_type == PT_LOAD) {
			if (!segment.p_memsz)
				continue;
			limit_pages(binary, &segment, last_byte);
			last_byte = segment.p_vaddr + segment.p_memsz - 1;
			least_align = MIN(least_align, segment.p_align ?: 1);
			if (header->e_type == ET_EXEC)
				binary->fixed_address_bits =
					MAX(binary->fixed_address_bits,
					    ptrtag_width_(last_byte));
			continue;
		}
		metadata += segment.p_filesz;
		if (metadata > MAX_METADATA_BYTES)
			return complain(
				reader->problem,
				"has over %d bytes of notes and dynamic entries",
				MAX_METADATA_BYTES);
		if (segment.p_filesz &&
		    !(segment.p_type == PT_NOTE ? read_notes : read_dynamic)(
			    reader, &segment))
			return false;
	}
	/* Before 2.35, glibc's loader goes by the alignment alone. */
	if (header->e_type == ET_DYN)
		binary->max_page_size = MIN(binary->max_page_size, least_align);
	return last_byte != UINT64_MAX ||
	       complain(reader->problem, "malformed: it has nothing to load");
}

static bool read_contents(struct reader *reader, const GElf_Ehdr *header)
{
	reader->binary->abi =
		find_abi(header->e_machine,
			 header->e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
			 header->e_ident[EI_DATA] == ELFDATA2MSB);
	reader->binary->is_program = header->e_type == ET_EXEC;
	reader->nr_segments = header->e_phnum;
	if (reader->nr_segments > MAX_SEGMENTS)
		return complain(reader->problem, "has over %d segments",
				MAX_SEGMENTS);
	if (header->e_phnum &&
	    header->e_phentsize !=
		    gelf_fsize(reader->elf, ELF_T_PHDR, 1, EV_CURRENT))
		return complain(
			reader->problem,
			"malformed: a program header cannot have %u bytes",
			header->e_phentsize);

	return is_in_file(reader, header->e_phoff,
			  (uint64_t)header->e_phnum * header->e_phentsize,
			  "its table of segments") &&
	       read_segments(reader, header) &&
	       is_in_file(reader, header->e_shoff,
			  (uint64_t)header->e_shnum * header->e_shentsize,
			  "its table of sections") &&
	       read_symbols(reader);
}

static enum reading read_elf(struct reader *reader)
{
	GElf_Ehdr header;

	if (!gelf_getehdr(reader->elf, &header)) {
		complain(
			reader->problem, "%s",
			reader->file_size < sizeof(header) ?
				"truncated: the file ends inside its ELF header" :
				"malformed ELF header");
		return READ_FAILED;
	}
	if (header.e_type == ET_REL || header.e_type == ET_CORE) {
		complain(reader->problem,
			 "%s, not an executable or a shared object",
			 header.e_type == ET_REL ? "an object file" :
						   "a core dump");
		return READ_OTHER;
	}
	if (header.e_type != ET_EXEC && header.e_type != ET_DYN) {
		complain(reader->problem,
			 "malformed: no ELF file has the type %u",
			 header.e_type);
		return READ_FAILED;
	}
	return read_contents(reader, &header) ? READ_WHOLE : READ_FAILED;
}

enum reading read_binary(int fd, struct binary *binary, struct problem *problem)
{
	struct reader reader = { .binary = binary, .problem = problem };
	char magic[SELFMAG] = "";
	enum reading reading;
	struct stat status;

	if (fstat(fd, &status) || pread(fd, magic, SELFMAG, 0) < 0) {
		complain(problem, "%s", strerror(errno));
		return READ_FAILED;
	}
	if (memcmp(magic, ELFMAG, SELFMAG) != 0) {
		complain(problem, "not an ELF file");
		return READ_OTHER;
	}

	memset(binary, 0, sizeof(*binary));
	elf_version(EV_CURRENT);
	/* Not mapped: a file that shrinks meanwhile must not kill us. */
	reader.elf = elf_begin(fd, ELF_C_READ, NULL);
	reader.file_size = (uint64_t)status.st_size;
	reading = read_elf(&reader);
	elf_end(reader.elf);
	return reading;
}
