// SPDX-License-Identifier: MIT
/* Notes: ours, Android's and LLVM's on tagging, and GNU's on PAC and BTI. */
#include <endian.h>
#include <string.h>
#include <sys/param.h>

#include "lib/choose/rule.h"
#include "reader.h"

#define ANDROID_MEMTAG 4
#define LLVM_HWASAN_GLOBALS 3

struct note {
	const unsigned char *data;
	size_t size;
	bool big_endian;
};

/* 0 past the end. */
static uint32_t word_at(struct note note, size_t offset)
{
	uint32_t word = 0;

	if (offset <= note.size && note.size - offset >= sizeof(word))
		memcpy(&word, note.data + offset, sizeof(word));
	return note.big_endian ? be32toh(word) : le32toh(word);
}

#define FIELD(member) \
	word_at(note, offsetof(struct ptrtag_declaration_, member))

static bool is_from_newer_header(struct note note)
{
	for (size_t i = offsetof(struct ptrtag_declaration_, needs.reserved);
	     i < note.size; i++)
		if (note.data[i])
			return true;
	return FIELD(fixed) > PTRTAG_LAST_KIND;
}

static bool read_declaration(struct reader *reader, struct note note)
{
	struct program *program = reader->program;
	struct declaration found = { .kinds = FIELD(kinds),
				     .fixed = FIELD(fixed) };
	struct query query;

	if (note.size < sizeof(struct ptrtag_declaration_))
		return set_error(reader->error,
				 "malformed ptrtag note: it has only %zu bytes",
				 note.size);
	if (is_from_newer_header(note)) {
		program->declares_newer = true;
		return true;
	}

	for_each_need(id)
		set_need(&found.needs, id,
			 word_at(note,
				 offsetof(struct ptrtag_declaration_, needs) +
					 id * sizeof(uint32_t)));
	if (ptrtag_query_init(&query, NULL, &found.needs, ptrtag_this_abi_()))
		return set_error(
			reader->error,
			"malformed ptrtag note: a need is out of range");

	/* A declaration in a header is in every object that includes it. */
	return add_declaration(program, &found) ||
	       set_error(reader->error, "has over %d different ptrtag notes",
			 MAX_DECLARATIONS);
}

static unsigned int android_marks(uint32_t bits)
{
	return ((bits & 3) == 1 ? MARK(MTE_ASYNC) : 0) |
	       ((bits & 3) == 2 ? MARK(MTE_SYNC) : 0) |
	       (bits & 4 ? MARK(MTE_HEAP) : 0) |
	       (bits & 8 ? MARK(MTE_STACK) : 0);
}

/* A property is a type, a size, and data that is padded to a word. */
static unsigned int property_marks(struct note note, size_t word_bytes)
{
	for (uint64_t at = 0; at < note.size;
	     at += 8 + roundup((uint64_t)word_at(note, at + 4), word_bytes)) {
		uint32_t bits = word_at(note, at + 8);

		if (word_at(note, at) == GNU_PROPERTY_AARCH64_FEATURE_1_AND)
			return (bits & GNU_PROPERTY_AARCH64_FEATURE_1_BTI ?
					MARK(BTI) :
					0) |
			       (bits & GNU_PROPERTY_AARCH64_FEATURE_1_PAC ?
					MARK(PAC) :
					0);
	}
	return 0;
}

/* Most systems leave the header's OS ABI at 0, and sign with a note instead. */
static const char *other_system(const char *owner, uint32_t type,
				struct note note)
{
	static const char *const owners[] = { "FreeBSD", "NetBSD", "OpenBSD",
					      "DragonFly", "Minix" };
	static const char *const gnu_systems[] = { NULL, "GNU Hurd", "Solaris",
						   "FreeBSD", "NetBSD" };

	for_each(name, owners)
		if (!strcmp(owner, *name))
			return *name;
	if (strcmp(owner, ELF_NOTE_GNU) != 0 || type != NT_GNU_ABI_TAG)
		return NULL;
	return word_at(note, 0) < ARRAY_SIZE(gnu_systems) ?
		       gnu_systems[word_at(note, 0)] :
		       "another system";
}

static bool read_note(struct reader *reader, const char *owner, uint32_t type,
		      struct note note)
{
	struct program *program = reader->program;

	program->other_system = program->other_system ?:
					other_system(owner, type, note);
	reader->is_for_android |= !strcmp(owner, "Android");
	if (!strcmp(owner, PTRTAG_NOTE_OWNER_)) {
		if (type == PTRTAG_NOTE_FORMAT_)
			return read_declaration(reader, note);
		program->declares_newer = true;
	} else if (!strcmp(owner, "LLVM") && type == LLVM_HWASAN_GLOBALS) {
		program->marks |= MARK(HWASAN);
	} else if (is_arm64(reader) && !strcmp(owner, "Android") &&
		   type == ANDROID_MEMTAG) {
		program->marks |= android_marks(word_at(note, 0));
	} else if (is_arm64(reader) && !strcmp(owner, ELF_NOTE_GNU) &&
		   type == NT_GNU_PROPERTY_TYPE_0) {
		program->marks |=
			property_marks(note, program->abi.word_bits / 8);
	}
	return true;
}

bool read_notes(struct reader *reader, const GElf_Phdr *segment)
{
	Elf_Data *data = elf_getdata_rawchunk(
		reader->elf, (int64_t)segment->p_offset, segment->p_filesz,
		segment->p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
	size_t at = 0, next, owner_at, data_at;
	GElf_Nhdr header;

	if (!data)
		return malformed(reader, "notes");
	for (; (next = gelf_getnote(data, at, &header, &owner_at, &data_at));
	     at = next) {
		const unsigned char *bytes = data->d_buf;
		char owner[16] = "";

		memcpy(owner, bytes + owner_at,
		       MIN(header.n_namesz, sizeof(owner) - 1));
		if (!read_note(reader, owner, header.n_type,
			       (struct note){ bytes + data_at, header.n_descsz,
					      reader->program->abi.big_endian }))
			return false;
	}
	/*
	 * An unreadable note might be ptrtag's, so it is an error. Fewer bytes
	 * than a header are only padding.
	 */
	return data->d_size - MIN(at, data->d_size) < sizeof(header) ||
	       set_error(
		       reader->error,
		       "malformed notes: one runs past the end of its segment");
}
