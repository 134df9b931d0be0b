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

/* Closes @fd, and returns 0 or an errno. */
static int write_all(int fd, const char *text, size_t length, bool sync)
{
	int error = fd < 0 ? errno : 0;

	while (!error && length) {
		ssize_t done = write(fd, text, length);

		if (done < 0) {
			error = errno;
		} else {
			text += done;
			length -= (size_t)done;
		}
	}
	if (!error && sync && fsync(fd))
		error = errno;
	if (fd >= 0 && close(fd) && !error)
		error = errno;
	return error;
}

static int replace(const char *path, mode_t mode, const char *text,
		   size_t length)
{
	char directory[PATH_MAX], temporary[PATH_MAX + 16];
	sigset_t all, before;
	int fd, error;

	/* A dot file without the suffix, which collectors that watch pass over. */
	snprintf(directory, sizeof(directory), "%s", path);
	snprintf(temporary, sizeof(temporary), "%s/.ptrtag-XXXXXX",
		 dirname(directory));

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	fd = mkostemp(temporary, O_CLOEXEC);
	error = write_all(fd, text, length, true);
	if (!error && (chmod(temporary, mode) || rename(temporary, path)))
		error = errno;
	if (error && fd >= 0)
		unlink(temporary);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return error;
}

static void save(const char *path, const char *text, size_t length)
{
	char target[PATH_MAX];
	mode_t mask = umask(0);
	struct stat status;
	int error;

	umask(mask);
	signal(SIGXFSZ, SIG_IGN);
	if (stat(path, &status))
		error = replace(path, 0666 & ~mask, text, length);
	else if (S_ISREG(status.st_mode)) /* through a link, not over it */
		error = replace(realpath(path, target) ?: path,
				status.st_mode & 0777, text, length);
	else /* a pipe or a device must stay what it is */
		error = write_all(open(path, O_WRONLY | O_CLOEXEC), text,
				  length, false);
	if (error)
		cannot_write(path, error);
}

void open_output(struct output *output, const char *path)
{
	*output = (struct output){ .stream = stdout, .path = path };
	if (path)
		output->stream = open_memstream(&output->text, &output->length);
	require_memory(output->stream);
}

void close_output(struct output *output)
{
	if (!output->path)
		return;
	require_memory(!ferror(output->stream) && !fclose(output->stream) &&
		       output->text);
	save(output->path, output->text, output->length);
	free(output->text);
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
