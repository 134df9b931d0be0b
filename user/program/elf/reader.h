/* SPDX-License-Identifier: MIT */
/* The parts of reading one file. Each returns false with an error. */
#ifndef PTRTAG_PROGRAM_ELF_READER_H
#define PTRTAG_PROGRAM_ELF_READER_H

#include <gelf.h>

#include "program/code/code.h"

#define SMALLEST_PAGE 4096

struct regions {
	struct region *all;
	size_t count;
	uint64_t size; /* of them all */
};

struct reader {
	Elf *elf;
	const unsigned char *bytes;
	uint64_t file_size;
	size_t nr_segments;
	bool is_for_android;
	struct regions code, constants;
	struct code *decoder; /* NULL if the code cannot be read */
	struct program *program;
	struct error *error;
};

static inline bool malformed(struct reader *reader, const char *part)
{
	return set_error(reader->error, "malformed %s: %s", part,
			 elf_errmsg(-1));
}

static inline bool is_arm64(const struct reader *reader)
{
	return reader->program->abi.machine == EM_AARCH64;
}

static inline bool is_x86_64(const struct reader *reader)
{
	return reader->program->abi.machine == EM_X86_64 &&
	       reader->program->abi.word_bits == 64;
}

/* NULL unless the file holds all of it. */
const unsigned char *bytes_at_address(const struct reader *reader,
				      uint64_t address, uint64_t size);
const char *section_name(const struct reader *reader, const GElf_Shdr *header);

/* The first site at @address or after it; or the end of the sites. */
struct site *first_site_from(const struct program *program, uint64_t address);

bool read_notes(struct reader *reader, const GElf_Phdr *segment);
bool read_dynamic(struct reader *reader, const GElf_Phdr *segment);
bool read_symbols(struct reader *reader);
bool find_evidence(struct reader *reader);
bool find_regions(struct reader *reader);
void find_runtimes(struct reader *reader);
void name_functions(struct reader *reader);
void name_lines(struct reader *reader);

#endif
