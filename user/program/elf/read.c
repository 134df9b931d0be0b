// SPDX-License-Identifier: MIT
/* The headers and segments. Sections are optional, so little depends on them. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "common/print.h"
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
	if (!reader->program->interpreter)
		reader->program->interpreter =
			or_out_of_memory(strndup(data->d_buf, data->d_size));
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

static bool is_for_glibc(const struct program *program)
{
	for (size_t i = 0; i < program->linking.nr_needed; i++)
		if (strstr(program->linking.needed[i], ".so."))
			return true;
	return program->is_executable;
}

/* Where the first writable byte at or after @address is; UINT64_MAX if there is none. */
static uint64_t next_writable(const struct reader *reader, uint64_t address)
{
	uint64_t first = UINT64_MAX;
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(reader->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_W &&
		    segment.p_vaddr + segment.p_memsz > address)
			first = MIN(first, MAX(segment.p_vaddr, address));
	return first;
}

/*
 * Android's loader protects the whole page in which RELRO ends, where glibc's
 * and musl's leave that page alone. A library that names no system may be for either.
 */
static void read_relro(struct reader *reader)
{
	struct program *program = reader->program;
	uint64_t page = program->max_page_size, end = 0, data;
	GElf_Phdr segment;

	if (!reader->is_for_android && is_for_glibc(program))
		return;
	for (int i = 0; gelf_getphdr(reader->elf, i, &segment); i++)
		if (segment.p_type == PT_GNU_RELRO && segment.p_memsz)
			end = segment.p_vaddr + segment.p_memsz;
	data = next_writable(reader, end);
	while (end && page > SMALLEST_PAGE && (end - 1) / page == data / page)
		page /= 2;
	if (page < program->max_page_size)
		add_assumption(
			program,
			(struct assumption){
				MAX_PAGE_SIZE, page, .who = "its RELRO",
				.why = "Android's loader would make the data after it read-only" });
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

	if (!is_in_file(reader, header->e_phoff,
			(uint64_t)header->e_phnum * header->e_phentsize,
			"its table of segments") ||
	    !read_segments(reader, header) ||
	    !is_in_file(reader, header->e_shoff,
			(uint64_t)header->e_shnum * header->e_shentsize,
			"its table of sections"))
		return false;
	read_relro(reader);
	return read_symbols(reader) && find_evidence(reader);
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

static enum read_result read_elf(struct reader *reader)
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

enum read_result parse_program(void *bytes, size_t size,
			       struct program *program, struct error *error)
{
	struct reader reader = { .bytes = bytes,
				 .file_size = size,
				 .program = program,
				 .error = error };
	enum read_result result;

	memset(program, 0, sizeof(*program));
	program->is_file = true;
	elf_version(EV_CURRENT);
	reader.elf = elf_memory(bytes, size);
	result = read_elf(&reader);
	elf_end(reader.elf);
	if (result != READ_WHOLE)
		free_program(program);
	return result;
}
