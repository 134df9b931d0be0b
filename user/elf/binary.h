/* SPDX-License-Identifier: MIT */
/* What an ELF file assumes of its host. */
#ifndef PTRTAG_ELF_BINARY_H
#define PTRTAG_ELF_BINARY_H

#include <limits.h>

#include "lib/problem.h"

#define MAX_DECLARATIONS 32

/* identifier, and name in the output */
#define EACH_MARK(each)                                                    \
	each(ASAN, "asan") each(HWASAN, "hwasan") each(LSAN, "lsan") each( \
		MSAN, "msan") each(TSAN, "tsan") each(UBSAN, "ubsan")      \
		each(MTE_SYNC, "mte-sync") each(MTE_ASYNC, "mte-async")    \
			each(MTE_HEAP, "mte-heap")                         \
				each(MTE_STACK, "mte-stack")               \
					each(MTE_GLOBALS, "mte-globals")   \
						each(BTI, "bti")           \
							each(PAC, "pac")

enum mark {
#define MARK_ID(id, name) MARK_##id,
	EACH_MARK(MARK_ID) NR_MARKS
};

#define MARK(id) (1U << MARK_##id)

struct abi {
	const char *name;
	uint16_t machine;
	uint8_t word_bits;
	bool big_endian;
	const char *native; /* a pattern for the arch of the hosts that run it */
	const char *compat; /* the same, for 64-bit hosts that may */
	const char *compat_fact; /* that says whether they do */
};

struct declaration {
	struct ptrtag_needs needs;
	uint32_t kinds;
	enum ptrtag_kind fixed;
};

struct binary {
	struct abi abi; /* native is NULL for a machine that we do not know */
	const char *other_system; /* such as "FreeBSD"; NULL for Linux */
	bool is_program;
	char interpreter[PATH_MAX]; /* empty if it needs none */
	uint64_t span; /* from its first byte in memory to its last */
	uint64_t largest_bss;
	bool covers_null;
	uint64_t max_page_size;
	unsigned int fixed_address_bits; /* 0 if it can load anywhere */
	unsigned int marks;
	struct declaration declarations[MAX_DECLARATIONS];
	size_t nr_declarations;
	bool declares_newer; /* a note that this version cannot read */
};

static inline bool declares_tagging(const struct binary *binary)
{
	return binary->nr_declarations || binary->declares_newer;
}

/* The kinds that the program may end up with. */
static inline uint32_t kinds_of(const struct declaration *declaration)
{
	return declaration->fixed ? 1U << declaration->fixed :
				    declaration->kinds;
}

enum reading {
	READ_WHOLE,
	READ_OTHER, /* not ELF */
	READ_NO_CODE, /* ELF, with nothing that a CPU could run as it is */
	READ_FAILED,
};

/* @problem is set for all but the first. */
enum reading read_binary(int fd, struct binary *binary,
			 struct problem *problem);

/* The same by name. It opens only a regular file. */
enum reading load_binary(const char *path, struct binary *binary,
			 struct problem *problem);

struct abi find_abi(unsigned int machine, unsigned int word_bits,
		    bool big_endian);

const char *mark_name(enum mark mark);

#endif
