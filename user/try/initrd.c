// SPDX-License-Identifier: MIT
/* A cpio archive in the "newc" format, with every file at the top. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/print.h"
#include "guest.h"

static bool align(int archive)
{
	return write(archive, "\0\0\0",
		     (size_t)(-lseek(archive, 0, SEEK_CUR) & 3)) >= 0;
}

/* Of the thirteen fields, only the mode, the link count and the two sizes matter. */
static bool add_header(int archive, const char *name, unsigned int size)
{
	return dprintf(archive,
		       "070701%08x%08x%016x%08x%08x%08x%032x%08zx%08x%s%c", 0,
		       S_IFREG | 0755, 0, 1, 0, size, 0, strlen(name) + 1, 0,
		       name, '\0') > 0 &&
	       align(archive);
}

static void add_file(int archive, const char *path, const char *name)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) ||
	    !add_header(archive, name, (unsigned int)status.st_size) ||
	    sendfile(archive, fd, NULL, (size_t)status.st_size) !=
		    status.st_size ||
	    !align(archive))
		die("%s: %s", path, strerror(errno));
	close(fd);
}

static void add_directory(int archive, const char *path)
{
	DIR *directory = opendir(path);

	for (struct dirent *entry; directory && (entry = readdir(directory));) {
		char *file = format_or_die("%s/%s", path, entry->d_name);

		if (*entry->d_name != '.')
			add_file(archive, file, entry->d_name);
		free(file);
	}
	if (directory)
		closedir(directory);
}

int make_initrd(const struct guest_parts *parts, const char *module)
{
	char *modules = format_or_die("%s/modules", parts->kernel);
	int archive = memfd_create("initrd", MFD_CLOEXEC);

	add_directory(archive, parts->agent);
	add_directory(archive, modules);
	if (module)
		add_file(archive, module, "own.ko");
	if (!add_header(archive, "TRAILER!!!", 0))
		die("cannot make the guest's first files: %s", strerror(errno));
	free(modules);
	return archive;
}
