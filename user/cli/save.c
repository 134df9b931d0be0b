// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "save.h"

static _Noreturn void cannot_write(const char *path, int error)
{
	die("cannot write %s: %s", path, strerror(error));
}

void require_savable(const char *path)
{
	char copy[PATH_MAX];
	struct stat status;

	if (!stat(path, &status)) {
		if (S_ISDIR(status.st_mode))
			cannot_write(path, EISDIR);
		if (access(path, W_OK))
			cannot_write(path, errno);
		if (!S_ISREG(status.st_mode))
			return;
	} else if (errno != ENOENT || !*path) {
		cannot_write(path, errno);
	}
	snprintf(copy, sizeof(copy), "%s", path);
	if (access(dirname(copy), W_OK))
		cannot_write(path, errno);
}

/* Signals wait while it exists, and exit() removes it. */
static char temporary[PATH_MAX + 16];

static void remove_temporary(void)
{
	if (*temporary)
		unlink(temporary);
}

static int open_temporary(struct output *output, mode_t mode)
{
	char directory[PATH_MAX];
	sigset_t all;
	int fd;

	/* A dot file without the suffix, which collectors that watch pass over. */
	memcpy(directory, output->target, sizeof(directory));
	snprintf(temporary, sizeof(temporary), "%s/.ptrtag-XXXXXX",
		 dirname(directory));
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &output->signals);
	require_memory(!atexit(remove_temporary));
	fd = mkostemp(temporary, O_CLOEXEC);
	return fd < 0 || fchmod(fd, mode) ? -1 : fd;
}

static int open_path(struct output *output, const char *path)
{
	mode_t mask = umask(0);
	struct stat status;

	umask(mask);
	if (stat(path, &status)) {
		snprintf(output->target, sizeof(output->target), "%s", path);
		return errno == ENOENT ? open_temporary(output, 0666 & ~mask) :
					 -1;
	}
	/* A pipe or a device must stay what it is, and so must a link. */
	if (!S_ISREG(status.st_mode))
		return open(path, O_WRONLY | O_CLOEXEC);
	return realpath(path, output->target) ?
		       open_temporary(output, status.st_mode & 0777) :
		       -1;
}

void open_output(struct output *output, const char *path)
{
	int fd;

	*output = (struct output){ .stream = stdout, .path = path };
	if (!path)
		return;
	fd = open_path(output, path);
	output->stream = fd < 0 ? NULL : fdopen(fd, "w");
	if (!output->stream)
		cannot_write(path, errno);
}

void close_output(struct output *output)
{
	FILE *stream = output->stream;

	if (!output->path)
		return;
	if (fflush(stream) || ferror(stream) ||
	    (*temporary && fsync(fileno(stream))) || fclose(stream))
		cannot_write(output->path, errno);
	if (!*temporary)
		return;
	if (rename(temporary, output->target))
		cannot_write(output->path, errno);
	*temporary = '\0';
	sigprocmask(SIG_SETMASK, &output->signals, NULL);
}

void drop_half_line(const char *path)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);
	off_t end = lseek(fd, 0, SEEK_END);
	char last;

	while (end > 0 && pread(fd, &last, 1, end - 1) == 1 && last != '\n')
		end--;
	if (end >= 0 && ftruncate(fd, end) && errno != EINVAL)
		warn("the last line of %s is cut short", path);
	close(fd);
}
