/* SPDX-License-Identifier: MIT */
/* The parts of reading one file. Each returns false with an error. */
#ifndef PTRTAG_PROGRAM_ELF_READER_H
#define PTRTAG_PROGRAM_ELF_READER_H

#include <gelf.h>

#include "program/program.h"

struct reader {
	Elf *elf;
	uint64_t file_size;
	size_t nr_segments;
	bool has_read_names; /* which are large, so only once */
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

bool read_notes(struct reader *reader, const GElf_Phdr *segment);
bool read_dynamic(struct reader *reader, const GElf_Phdr *segment);
bool read_symbols(struct reader *reader);

#endif
