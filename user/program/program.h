/* SPDX-License-Identifier: MIT */
/* What a program assumes of its host: from an ELF file, or from options alone. */
#ifndef PTRTAG_PROGRAM_PROGRAM_H
#define PTRTAG_PROGRAM_PROGRAM_H

#include <limits.h>

#include "abi.h"
#include "common/error.h"
#include "needs.h"

#define MAX_DECLARATIONS 32

/* Signs of how it was built: identifier, and name in the output. */
/* clang-format off */
#define EACH_MARK(each)                  \
	each(ASAN, "asan")               \
	each(HWASAN, "hwasan")           \
	each(LSAN, "lsan")               \
	each(MSAN, "msan")               \
	each(TSAN, "tsan")               \
	each(UBSAN, "ubsan")             \
	each(MTE_SYNC, "mte-sync")       \
	each(MTE_ASYNC, "mte-async")     \
	each(MTE_HEAP, "mte-heap")       \
	each(MTE_STACK, "mte-stack")     \
	each(MTE_GLOBALS, "mte-globals") \
	each(BTI, "bti")                 \
	each(PAC, "pac")
/* clang-format on */

enum mark {
#define MARK_ID(id, name) MARK_##id,
	EACH_MARK(MARK_ID) NR_MARKS
};

#define MARK(id) (1U << MARK_##id)

/* One set of needs, as PTRTAG_DECLARE records it. */
struct declaration {
	struct ptrtag_needs needs;
	uint32_t kinds; /* that the program can decode */
	enum ptrtag_kind fixed; /* the one that it uses; 0 if it chooses */
};

/* Needs from the command line. */
struct given_needs {
	struct ptrtag_needs needs;
	uint32_t mask; /* bit i is set if need i was given */
};

struct program {
	struct declaration declarations[MAX_DECLARATIONS];
	size_t nr_declarations;

	bool is_file; /* or else the rest is zero, and it is native to every host */
	struct abi abi; /* native is NULL for a machine that we do not know */
	const char *other_system; /* such as "FreeBSD"; NULL for Linux */
	bool is_executable;
	char interpreter[PATH_MAX]; /* empty if it needs none */
	uint64_t span; /* from its first byte in memory to its last */
	uint64_t largest_bss;
	bool covers_null;
	uint64_t max_page_size;
	unsigned int fixed_address_bits; /* 0 if it can load anywhere */
	unsigned int marks; /* MARK() bits */
	bool declares_newer; /* a note that this version cannot read */
};

static inline bool declares_tagging(const struct program *program)
{
	return program->nr_declarations || program->declares_newer;
}

/* The kinds that the program may end up with. */
static inline uint32_t kinds_of(const struct declaration *declaration)
{
	return declaration->fixed ? PTRTAG_KIND_BIT(declaration->fixed) :
				    declaration->kinds;
}

/* Each given need replaces that one in every declaration. It adds one if there is none. */
void apply_given_needs(struct program *program,
		       const struct given_needs *given);

/* The layout id of a fixed scheme; 0 if it is not fixed, or cannot meet the needs. */
uint64_t declared_layout(const struct program *program,
			 const struct declaration *declaration);

enum reading {
	READ_WHOLE,
	READ_OTHER, /* not ELF */
	READ_NO_CODE, /* ELF, with nothing that a CPU could run as it is */
	READ_FAILED,
};

/* @error is set for all but the first. */
enum reading read_program(int fd, struct program *program, struct error *error);

/* The same by name. It opens only a regular file. */
enum reading load_program(const char *path, struct program *program,
			  struct error *error);

const char *mark_name(enum mark mark);

#endif
