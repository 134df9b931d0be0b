/* SPDX-License-Identifier: MIT */
/* What a program assumes of its host: from an ELF file, or from options alone. */
#ifndef PTRTAG_PROGRAM_PROGRAM_H
#define PTRTAG_PROGRAM_PROGRAM_H

#include <elf.h>
#include <limits.h>
#include <string.h>

#include "abi.h"
#include "assumptions.h"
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
	each(PAC, "pac")                 \
	each(JEMALLOC, "jemalloc")       \
	each(TCMALLOC, "tcmalloc")       \
	each(GPERFTOOLS, "gperftools")   \
	each(GO_RACE, "go-race")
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

/* An instruction that cuts a value, which is then used as an address. */
struct site {
	uint64_t address;
	uint64_t used_at; /* an instruction that goes through it */
	uint64_t kept; /* the mask of the bits that are left */
	bool sign_extended;
	int line;
	char *function, *source; /* NULL if the file does not tell */
};

/* What the loader reads to find a file's libraries. A missing string is NULL. */
struct linking {
	char **needed;
	size_t nr_needed;
	char *soname, *rpath, *runpath;
};

struct program {
	struct declaration declarations[MAX_DECLARATIONS];
	size_t nr_declarations;
	struct assumption *assumptions;
	size_t nr_assumptions;
	/* The user's, for the assumptions. A declaration makes its own. */
	struct ptrtag_needs promises;

	bool is_file; /* or else the rest is zero, and it is native to every host */
	struct abi abi; /* native is NULL for a machine that we do not know */
	const char *other_system; /* such as "FreeBSD"; NULL for Linux */
	bool is_executable;
	char *interpreter; /* NULL if it needs none */
	struct linking linking;
	uint64_t span; /* from its first byte in memory to its last */
	uint64_t largest_bss;
	bool covers_null;
	uint64_t max_page_size;
	unsigned int fixed_address_bits; /* 0 if it can load anywhere */
	unsigned int marks; /* MARK() bits */
	bool declares_newer; /* a note that this version cannot read */
	struct site *sites; /* in order of address */
	size_t nr_sites;
	const char *why_code_unread; /* NULL if its machine code was read */
};

#define for_each_assumption(each, program)                              \
	for (const struct assumption *each = (program)->assumptions;    \
	     each &&                                                    \
	     each < (program)->assumptions + (program)->nr_assumptions; \
	     each++)
#define for_each_site(each, program)                     \
	for (const struct site *each = (program)->sites; \
	     each && each < (program)->sites + (program)->nr_sites; each++)

/* Frees what it owns, and leaves it empty. */
void free_program(struct program *program);

/* Unless it has that one already. False if it has too many. */
bool add_declaration(struct program *program,
		     const struct declaration *declaration);

void add_assumption(struct program *program, struct assumption assumption);
struct assumption assumption_of_site(const struct site *site);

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

enum read_result {
	READ_WHOLE,
	READ_OTHER, /* not ELF */
	READ_NO_CODE, /* ELF, with nothing that a CPU could run as it is */
	READ_FAILED,
};

static inline bool is_elf(const void *start, size_t size)
{
	return size >= SELFMAG && !memcmp(start, ELFMAG, SELFMAG);
}

/* For all but READ_WHOLE, @error is set and @program is empty. Not thread-safe. */
enum read_result read_program(int fd, struct program *program,
			      struct error *error);

/* The same for an ELF file in memory, which it may change. */
enum read_result parse_program(void *bytes, size_t size,
			       struct program *program, struct error *error);

const char *mark_name(enum mark mark);

#endif
