// SPDX-License-Identifier: MIT
/* The dynamic section, and sanitizers by their symbols and libraries. */
#include <string.h>
#include <sys/param.h>

#include "common/array.h"
#include "reader.h"

/* From Arm's Memtag ABI. Older C libraries lack the names. */
#define MEMTAG_MODE 0x70000009
#define MEMTAG_HEAP 0x7000000b
#define MEMTAG_STACK 0x7000000c
#define MEMTAG_GLOBALS 0x7000000d

#define MAX_NEEDED 4096
#define LONGEST_PATH_LIST (1 << 20)

static const struct sanitizer {
	enum mark mark;
	const char *symbol;
} sanitizers[] = {
	{ MARK_ASAN, "__asan_init" }, { MARK_HWASAN, "__hwasan_init" },
	{ MARK_LSAN, "__lsan_init" }, { MARK_MSAN, "__msan_init" },
	{ MARK_TSAN, "__tsan_init" }, { MARK_UBSAN, "__ubsan_handle_" },
};

/*
 * Compares two bytes first, which spares most symbols a call. @prefix has at
 * least two.
 */
static bool starts_with(const char *text, const char *prefix)
{
	return text[0] == prefix[0] && text[1] == prefix[1] &&
	       !strncmp(text, prefix, strlen(prefix));
}

/* gcc's runtime is libasan.so, and clang's libclang_rt.asan-ARCH.so. */
static unsigned int library_marks(const char *name)
{
	if (!starts_with(name, "lib"))
		return 0;
	name += strlen(starts_with(name, "libclang_rt.") ? "libclang_rt." :
							   "lib");
	for_each(sanitizer, sanitizers) {
		const char *word = mark_name(sanitizer->mark);

		if (starts_with(name, word) &&
		    strspn(name + strlen(word), ".-_"))
			return 1U << sanitizer->mark;
	}
	return 0;
}

static unsigned int arm64_marks(const GElf_Dyn *entry)
{
	/* lld writes the mode, heap and stack entries even when they are off. */
	switch (entry->d_tag) {
	case MEMTAG_MODE:
		return entry->d_un.d_val ? MARK(MTE_ASYNC) : MARK(MTE_SYNC);
	case MEMTAG_HEAP:
		return entry->d_un.d_val ? MARK(MTE_HEAP) : 0;
	case MEMTAG_STACK:
		return entry->d_un.d_val ? MARK(MTE_STACK) : 0;
	case MEMTAG_GLOBALS:
		return MARK(MTE_GLOBALS);
	case DT_AARCH64_BTI_PLT:
		return MARK(BTI);
	case DT_AARCH64_PAC_PLT:
		return MARK(PAC);
	default:
		return 0;
	}
}

/* Where the string that @tag gives is kept; NULL if it gives none. */
static char **string_of(struct linking *linking, int64_t tag)
{
	switch (tag) {
	case DT_SONAME:
		return &linking->soname;
	case DT_RPATH:
		return &linking->rpath;
	case DT_RUNPATH:
		return &linking->runpath;
	case DT_NEEDED:
		linking->needed = with_room(linking->needed, linking->nr_needed,
					    sizeof(*linking->needed));
		linking->needed[linking->nr_needed] = NULL;
		return &linking->needed[linking->nr_needed++];
	default:
		return NULL;
	}
}

static bool read_string(struct reader *reader, const GElf_Dyn *entry,
			const char *names, uint64_t names_size)
{
	struct program *program = reader->program;
	char **string = string_of(&program->linking, entry->d_tag);
	uint64_t at = entry->d_un.d_val;

	if (!string || *string)
		return true;
	if (!names || at >= names_size)
		return set_error(
			reader->error,
			"malformed dynamic section: a library's name is not in the file");
	*string = or_out_of_memory(strndup(
		names + at,
		MIN(names_size - at,
		    entry->d_tag == DT_NEEDED ? PATH_MAX : LONGEST_PATH_LIST)));
	if (entry->d_tag == DT_NEEDED)
		program->marks |= library_marks(*string);
	return program->linking.nr_needed <= MAX_NEEDED ||
	       set_error(reader->error, "needs over %d libraries", MAX_NEEDED);
}

bool read_dynamic(struct reader *reader, const GElf_Phdr *segment)
{
	Elf_Data *data = elf_getdata_rawchunk(reader->elf,
					      (int64_t)segment->p_offset,
					      segment->p_filesz, ELF_T_DYN);
	struct program *program = reader->program;
	uint64_t names_at = 0, names_size = 0;
	const char *names;
	GElf_Dyn entry;
	int n;

	if (!data)
		return malformed(reader, "dynamic section");
	for (n = 0; gelf_getdyn(data, n, &entry) && entry.d_tag != DT_NULL;
	     n++) {
		if (entry.d_tag == DT_STRTAB)
			names_at = entry.d_un.d_ptr;
		else if (entry.d_tag == DT_STRSZ)
			names_size = entry.d_un.d_val;
		else if (entry.d_tag == DT_FLAGS_1 &&
			 entry.d_un.d_val & DF_1_PIE)
			program->is_executable = true;
		else if (is_arm64(reader))
			program->marks |= arm64_marks(&entry);
	}

	names = (const char *)bytes_at_address(reader, names_at, names_size);
	for (int i = 0; i < n && gelf_getdyn(data, i, &entry); i++)
		if (!read_string(reader, &entry, names, names_size))
			return false;
	return true;
}

static bool read_symbol_table(struct reader *reader, Elf_Scn *section,
			      size_t names_index)
{
	const Elf_Data *names =
		elf_getdata(elf_getscn(reader->elf, names_index), NULL);
	Elf_Data *table;
	GElf_Sym symbol;

	if (!names)
		return malformed(reader, "symbol names");
	if (!names->d_buf || !memmem(names->d_buf, names->d_size, "san_", 4))
		return true;
	table = elf_getdata(section, NULL);
	if (!table)
		return malformed(reader, "symbols");

	for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
		size_t left = symbol.st_name < names->d_size ?
				      names->d_size - symbol.st_name :
				      0;

		/* A weak reference only asks whether the sanitizer is there. */
		if (symbol.st_shndx == SHN_UNDEF &&
		    GELF_ST_BIND(symbol.st_info) == STB_WEAK)
			continue;
		for_each(sanitizer, sanitizers)
			if (left > strlen(sanitizer->symbol) &&
			    starts_with((const char *)names->d_buf +
						symbol.st_name,
					sanitizer->symbol))
				reader->program->marks |= 1U << sanitizer->mark;
	}
	return true;
}

bool read_symbols(struct reader *reader)
{
	unsigned int *marks = &reader->program->marks, tables_read = 0;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL;
	     (section = elf_nextscn(reader->elf, section));) {
		if (!gelf_getshdr(section, &header))
			return malformed(reader, "section header");
		if (header.sh_type != SHT_SYMTAB &&
		    header.sh_type != SHT_DYNSYM)
			continue;
		if (++tables_read > 2)
			return set_error(
				reader->error,
				"malformed: it has more than two symbol tables");
		if (!read_symbol_table(reader, section, header.sh_link))
			return false;
	}

	if (!(*marks & (MARK(MTE_HEAP) | MARK(MTE_STACK) | MARK(MTE_GLOBALS))))
		*marks &= ~(MARK(MTE_SYNC) | MARK(MTE_ASYNC));
	return true;
}
