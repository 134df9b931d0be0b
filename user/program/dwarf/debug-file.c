// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/print.h"
#include "debug-file.h"

#define LONGEST_BUILD_ID 64

int open_debug_file(const char *root, const unsigned char *build_id,
		    ssize_t size)
{
	char digits[2 * LONGEST_BUILD_ID + 1], *path;
	int fd;

	if (size < 2 || size > LONGEST_BUILD_ID)
		return -1;
	for (ssize_t i = 0; i < size; i++)
		sprintf(digits + 2 * i, "%02x", build_id[i]);
	path = format_or_die("%s/usr/lib/debug/.build-id/%.2s/%s.debug", root,
			     digits, digits + 2);
	fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	free(path);
	return fd;
}
