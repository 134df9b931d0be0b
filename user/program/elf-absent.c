// SPDX-License-Identifier: MIT
/* Stands in for elf/, in a build with WITH_ELF=n. */
#include "program.h"

enum reading read_program(int fd, struct program *program, struct error *error)
{
	(void)fd;
	(void)program;
	set_error(
		error,
		"this ptrtag was built without libelf (WITH_ELF=n); use another, with --host");
	return READ_FAILED;
}
