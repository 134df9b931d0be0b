// SPDX-License-Identifier: MIT
/* Stands in for libarchive/, in a build with WITH_ARCHIVE=n. */
#include "files/archive.h"

struct content read_archive(int fd, const char *name,
			    const struct ptrtag_needs *promises)
{
	struct error error;

	(void)fd;
	(void)name;
	(void)promises;
	set_error(&error,
		  "an archive, and this ptrtag was built with WITH_ARCHIVE=n");
	return content_of(READ_FAILED, NULL, &error);
}
