/* SPDX-License-Identifier: MIT */
/* The parts of reading one file. Each returns false with a problem. */
#ifndef PTRTAG_ELF_READER_H
#define PTRTAG_ELF_READER_H

#include <gelf.h>

#include "elf/binary.h"

struct reader {
	Elf *elf;
	uint64_t file_size;
	size_t nr_segments;
	bool has_read_names; /* which are large, so only once */
	struct binary *binary;
	struct problem *problem;
};

static inline bool malformed(struct reader *reader, const char *part)
{
	return complain(reader->problem, "malformed %s: %s", part,
			elf_errmsg(-1));
}

static inline bool is_arm64(const struct reader *reader)
{
	return reader->binary->abi.machine == EM_AARCH64;
}

bool read_notes(struct reader *reader, const GElf_Phdr *segment);
bool read_dynamic(struct reader *reader, const GElf_Phdr *segment);
bool read_symbols(struct reader *reader);

#endif
