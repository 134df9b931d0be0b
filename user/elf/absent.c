// SPDX-License-Identifier: MIT
/* Stands in for libelf/, where the toolchain has no libelf. */
#include "binary.h"

enum reading read_binary(int fd, struct binary *binary, struct problem *problem)
{
	(void)fd;
	(void)binary;
	complain(
		problem,
		"this ptrtag was built without libelf; use another, with --host");
	return READ_FAILED;
}
