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
#define SMALLEST_PAGE 4096
#define LARGEST_PAGE BIT(21)

static bool is_in_file(struct reader *reader, uint64_t offset, uint64_t size,
		       const char *part)
{
	return !size ||
	       (offset <= reader->file_size &&
		size <= reader->file_size - offset) ||
	       set_error(reader->error,
			 "truncated: the file ends at byte %" PRIu64
			 ", before %s does",
			 reader->file_size, part);
}

/* A page must map one piece of the file, with one protection. */
static void limit_pages(struct program *program, const GElf_Phdr *segment,
			uint64_t last_byte_before)
{
	uint64_t *page = &program->max_page_size;

	while (*page > 1 &&
	       ((segment->p_filesz &&
		 (segment->p_vaddr - segment->p_offset) % *page) ||
		last_byte_before / *page == segment->p_vaddr / *page))
		*page /= 2;
}

static bool read_interpreter(struct reader *reader, const GElf_Phdr *segment)
{
	char *path = reader->program->interpreter;
	Elf_Data *data;

	reader->program->is_executable = true;
	if (!is_in_file(reader, segment->p_offset, segment->p_filesz,
			"a segment"))
		return false;
	data = segment->p_filesz < 2 || segment->p_filesz > PATH_MAX ?
		       NULL :
		       elf_getdata_rawchunk(reader->elf,
					    (int64_t)segment->p_offset,
					    segment->p_filesz, ELF_T_BYTE);
	/* The kernel's own conditions. */
	if (!data || ((const char *)data->d_buf)[data->d_size - 1])
		return set_error(
			reader->error,
			"malformed: its ELF interpreter has no proper name");
	memcpy(path, data->d_buf, data->d_size);
	return true;
}

static void measure_segment(struct program *program, const GElf_Phdr *segment,
			    uint64_t first_byte, bool is_fixed)
{
	uint64_t last_byte;

	if (__builtin_add_overflow(segment->p_vaddr, segment->p_memsz - 1,
				   &last_byte))
		last_byte = UINT64_MAX;
	program->span =
		MAX(program->span, last_byte - MIN(first_byte, last_byte));
	if (segment->p_memsz > segment->p_filesz)
		program->largest_bss =
			MAX(program->largest_bss,
			    segment->p_memsz - segment->p_filesz);
	if (!is_fixed)
		return;
	program->fixed_address_bits =
		MAX(program->fixed_address_bits, ptrtag_width_(last_byte));
	program->covers_null |= segment->p_vaddr < SMALLEST_PAGE;
}

static bool read_segments(struct reader *reader, const GElf_Ehdr *header)
{
	uint64_t last_byte = UINT64_MAX, least_align = LARGEST_PAGE,
		 first_byte = UINT64_MAX, metadata = 0;
	struct program *program = reader->program;
	GElf_Phdr segment;

	program->max_page_size = LARGEST_PAGE;
	for (size_t i = 0; i < reader->nr_segments; i++) {
		if (!gelf_getphdr(reader->elf, (int)i, &segment))
			return malformed(reader, "program header");
		if (segment.p_type == PT_INTERP &&
		    !read_interpreter(reader, &segment))
			return false;
		if (segment.p_type != PT_LOAD && segment.p_type != PT_NOTE &&
		    segment.p_type != PT_DYNAMIC)
			continue;
		if (!is_in_file(reader, segment.p_offset, segment.p_filesz,
				"a segment"))
			return false;

		if (segment.p_type == PT_LOAD) {
			if (!segment.p_memsz)
				continue;
			limit_pages(program, &segment, last_byte);
			last_byte = segment.p_vaddr + segment.p_memsz - 1;
			least_align = MIN(least_align, segment.p_align ?: 1);
			first_byte = MIN(first_byte, segment.p_vaddr);
			measure_segment(program, &segment, first_byte,
					header->e_type == ET_EXEC);
			continue;
		}
		metadata += segment.p_filesz;
		if (metadata > MAX_METADATA_BYTES)
			return set_error(
				reader->error,
				"has over %d bytes of notes and dynamic entries",
				MAX_METADATA_BYTES);
		if (segment.p_filesz &&
		    !(segment.p_type == PT_NOTE ? read_notes : read_dynamic)(
			    reader, &segment))
			return false;
	}
	/* Before 2.35, glibc's loader goes by the alignment alone. */
	if (header->e_type == ET_DYN)
		program->max_page_size =
			MIN(program->max_page_size, least_align);
	return last_byte != UINT64_MAX ||
	       set_error(reader->error, "malformed: it has nothing to load");
}

/* Values from 64 up are the processor's own, and say nothing of the system. */
static const char *other_system(unsigned char os_abi)
{
	static const char *const names[] = {
		[ELFOSABI_HPUX] = "HP-UX",	[ELFOSABI_NETBSD] = "NetBSD",
		[ELFOSABI_SOLARIS] = "Solaris", [ELFOSABI_AIX] = "AIX",
		[ELFOSABI_IRIX] = "IRIX",	[ELFOSABI_FREEBSD] = "FreeBSD",
		[ELFOSABI_OPENBSD] = "OpenBSD",
	};

	if (os_abi == ELFOSABI_STANDALONE)
		return "a bare machine";
	if (os_abi == ELFOSABI_NONE || os_abi == ELFOSABI_GNU || os_abi >= 64)
		return NULL;
	return (os_abi < ARRAY_SIZE(names) ? names[os_abi] : NULL) ?:
		       "another system";
}

static bool read_contents(struct reader *reader, const GElf_Ehdr *header)
{
	reader->program->other_system = other_system(header->e_ident[EI_OSABI]);
	reader->program->abi =
		find_abi(header->e_machine,
			 header->e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
			 header->e_ident[EI_DATA] == ELFDATA2MSB);
	reader->program->is_executable = header->e_type == ET_EXEC;
	reader->nr_segments = header->e_phnum;
	if (reader->nr_segments > MAX_SEGMENTS)
		return set_error(reader->error, "has over %d segments",
				 MAX_SEGMENTS);
	if (header->e_phnum &&
	    header->e_phentsize !=
		    gelf_fsize(reader->elf, ELF_T_PHDR, 1, EV_CURRENT))
		return set_error(
			reader->error,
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

/* It keeps its program's headers, but no section that is loaded has content. */
static bool is_debug_file(Elf *elf)
{
	bool has_hollow_section = false;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header))
			return false;
		if (!(header.sh_flags & SHF_ALLOC) ||
		    header.sh_type == SHT_NOTE)
			continue;
		if (header.sh_type != SHT_NOBITS)
			return false;
		has_hollow_section = true;
	}
	return has_hollow_section;
}

/* What the file is, if it is nothing for a CPU to load; or NULL. */
static const char *other_content(Elf *elf, const GElf_Ehdr *header)
{
	if (header->e_type == ET_REL)
		return "an object file";
	if (header->e_type == ET_CORE)
		return "a core dump";
	if (header->e_machine == EM_NONE || header->e_machine == EM_BPF)
		return "bytecode or data";
	if (header->e_machine == EM_CUDA || header->e_machine == EM_AMDGPU ||
	    header->e_machine == EM_INTELGT)
		return "code for a GPU";
	return is_debug_file(elf) ? "a separate debug file" : NULL;
}

static enum reading read_elf(struct reader *reader)
{
	const char *content;
	GElf_Ehdr header;

	if (!gelf_getehdr(reader->elf, &header)) {
		set_error(
			reader->error, "%s",
			reader->file_size < sizeof(header) ?
				"truncated: the file ends inside its ELF header" :
				"malformed ELF header");
		return READ_FAILED;
	}
	content = other_content(reader->elf, &header);
	if (content) {
		set_error(reader->error,
			  "%s, not an executable or a shared object", content);
		return READ_NO_CODE;
	}
	if (header.e_type != ET_EXEC && header.e_type != ET_DYN) {
		set_error(reader->error,
			  "malformed: no ELF file has the type %u",
			  header.e_type);
		return READ_FAILED;
	}
	return read_contents(reader, &header) ? READ_WHOLE : READ_FAILED;
}

enum reading read_program(int fd, struct program *program, struct error *error)
{
	struct reader reader = { .program = program, .error = error };
	char magic[SELFMAG] = "";
	enum reading reading;
	struct stat status;

	if (fstat(fd, &status) || pread(fd, magic, SELFMAG, 0) < 0) {
		set_error(error, "%s", strerror(errno));
		return READ_FAILED;
	}
	if (memcmp(magic, ELFMAG, SELFMAG) != 0) {
		set_error(error, "not an ELF file");
		return READ_OTHER;
	}

	memset(program, 0, sizeof(*program));
	program->is_file = true;
	elf_version(EV_CURRENT);
	/*
	 * Read, not mapped, as a mapped file that shrinks meanwhile would raise
	 * SIGBUS.
	 */
	reader.elf = elf_begin(fd, ELF_C_READ, NULL);
	reader.file_size = (uint64_t)status.st_size;
	reading = read_elf(&reader);
	elf_end(reader.elf);
	return reading;
}
