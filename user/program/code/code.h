/* SPDX-License-Identifier: MIT */
/* Questions to a file's machine code. */
#ifndef PTRTAG_PROGRAM_CODE_CODE_H
#define PTRTAG_PROGRAM_CODE_CODE_H

#include <endian.h>

#include "program/program.h"

/* Bytes of a file, and where they are loaded. */
struct region {
	const unsigned char *bytes;
	size_t size;
	uint64_t address;
};

/* Little-endian, as both CPUs whose code is read are. 0 for NULL. */
static inline uint64_t number_at(const unsigned char *bytes, size_t size)
{
	uint64_t number = 0;

	if (bytes)
		memcpy(&number, bytes, size);
	return le64toh(number);
}

struct code;

/* NULL, with the reason in @why_not, if such code cannot be read. It borrows @regions. */
struct code *open_code(const struct abi *abi, const struct region *regions,
		       size_t nr_regions, const char **why_not);
void close_code(struct code *code);

/* Sets the program's sites, in order of address. False if it had to give up. */
bool find_sites(struct code *code, struct program *program);

/*
 * The page size against which the code tests the system's, before it prints the
 * string at @message; 0 if no such test is found.
 */
uint64_t find_page_size_test(struct code *code, uint64_t message);

struct argument {
	uint64_t value;
	bool is_indirect; /* the value is only where it is loaded from */
};

#define MOST_ARGUMENTS 16

/* The constants that the code prepares with the string at @message, for one call. */
size_t find_arguments(struct code *code, uint64_t message,
		      struct argument arguments[MOST_ARGUMENTS]);

#endif
