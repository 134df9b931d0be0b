// SPDX-License-Identifier: MIT
/* Stands in for elf/, in a build with WITH_ELF=n. */
#include <string.h>

#include "core.h"
#include "program.h"

#define ABSENT "this ptrtag was built without libelf (WITH_ELF=n); use another"

enum read_result parse_program(void *bytes, size_t size,
			       struct program *program, struct error *error)
{
	(void)bytes;
	(void)size;
	memset(program, 0, sizeof(*program));
	set_error(error, ABSENT ", with --host");
	return READ_FAILED;
}

bool read_core(int fd, struct abi *abi, struct mappings *mappings,
	       struct error *error)
{
	(void)fd;
	(void)abi;
	(void)mappings;
	return set_error(error, ABSENT ", or --maps");
}
