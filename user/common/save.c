// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <libgen.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/statfs.h>
#include <sys/xattr.h>

#include "print.h"
#include "same-file.h"
#include "save.h"

#define MOST_LINKS 40

enum place {
	NEW_FILE,
	OLD_FILE,
	STREAM
};

static _Noreturn void cannot_write(const char *path, int error)
{
	die("cannot write %s: %s", path, strerror(error));
}

static const char *directory_of(const char *path, char copy[PATH_MAX])
{
	snprintf(copy, PATH_MAX, "%s", path);
	return dirname(copy);
}

/* Follows links, up to one in /proc, which stands for a file that is open. */
static enum place find_place(const char *path, char target[PATH_MAX],
			     struct stat *status)
{
	char copy[PATH_MAX], link[PATH_MAX];
	struct statfs system;
	ssize_t length;

	if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
		cannot_write(path, ENAMETOOLONG);
	for (int links = 0; links < MOST_LINKS; links++) {
		const char *directory = directory_of(target, copy);

		if (lstat(target, status)) {
			if (errno != ENOENT || !*target)
				cannot_write(path, errno);
			return NEW_FILE;
		}
		if (S_ISDIR(status->st_mode))
			cannot_write(path, EISDIR);
		if (!S_ISLNK(status->st_mode))
			return S_ISREG(status->st_mode) ? OLD_FILE : STREAM;
		if (statfs(directory, &system))
			cannot_write(path, errno);
		if (system.f_type == PROC_SUPER_MAGIC)
			return STREAM;

		/* The kernel refuses a link that a stranger has put in /tmp. */
		if (stat(target, status) && errno != ENOENT)
			cannot_write(path, errno);
		length = readlink(target, link, sizeof(link) - 1);
		if (length < 0)
			cannot_write(path, errno);
		link[length] = '\0';
		if (snprintf(target, PATH_MAX, "%s/%s",
			     *link == '/' ? "" : directory, link) >= PATH_MAX)
			cannot_write(path, ENAMETOOLONG);
	}
	cannot_write(path, ELOOP);
}

void require_savable(const char *path)
{
	char target[PATH_MAX], copy[PATH_MAX];
	struct stat status;
	enum place place;

	if (names_stdout(path))
		return;
	place = find_place(path, target, &status);
	if (place != STREAM &&
	    access(place == NEW_FILE ? directory_of(target, copy) : target,
		   W_OK))
		cannot_write(path, errno);
}

void require_other_file(const char *path, const char *input)
{
	struct stat written, read;

	if (input && stat_output(path, &written) &&
	    !(strcmp(input, "-") ? stat(input, &read) :
				   fstat(STDIN_FILENO, &read)) &&
	    is_same_file(&written, &read))
		die(OUTPUT_IS_INPUT, input);
}

/* Our own descriptor is shared, so that the shell's >> and its offset hold. */
static int open_stream(const char *target)
{
	const char *name = strrchr(target, '/');
	struct stat ours, theirs;
	char *end;
	long fd = strtol(name ? name + 1 : target, &end, 10);

	if (!*end && fd <= INT_MAX && !fstat((int)fd, &ours) &&
	    !stat(target, &theirs) && ours.st_dev == theirs.st_dev &&
	    ours.st_ino == theirs.st_ino)
		return fcntl((int)fd, F_DUPFD_CLOEXEC, 0);
	return open(target, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
}

/*
 * The temporary file's path. Signals are blocked while it exists, and exit()
 * removes it.
 */
static char temporary[PATH_MAX + 16];

static void remove_temporary(void)
{
	if (*temporary)
		unlink(temporary);
}

static int open_temporary(const char *directory)
{
	int fd;

	/* A dot file without the suffix, which collectors that watch pass over. */
	snprintf(temporary, sizeof(temporary), "%s/.ptrtag-XXXXXX", directory);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0)
		*temporary = '\0';
	return fd;
}

/* Access lists and security labels are among them. */
static bool copy_attributes(const char *from, int to)
{
	static char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
	ssize_t length = listxattr(from, names, sizeof(names));

	if (length < 0)
		return errno == ENOTSUP;
	/* The directory may have given the new file one that the old one lacks. */
	fremovexattr(to, "system.posix_acl_access");
	for (char *name = names; name < names + length;
	     name += strlen(name) + 1) {
		ssize_t size = getxattr(from, name, value, sizeof(value));

		if (size < 0 || fsetxattr(to, name, value, (size_t)size, 0))
			return false;
	}
	return true;
}

static bool becomes_like(int fd, const char *old, const struct stat *status)
{
	return status->st_nlink == 1 &&
	       !fchown(fd, status->st_uid, status->st_gid) &&
	       !fchmod(fd, status->st_mode & 0777) && copy_attributes(old, fd);
}

static int open_file(struct output *output, const struct stat *old)
{
	mode_t mask = umask(0);
	char copy[PATH_MAX];
	sigset_t all;
	int fd;

	umask(mask);
	if (old && access(output->target, W_OK))
		return -1;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &output->signals);
	require_memory(!atexit(remove_temporary));

	fd = open_temporary(directory_of(output->target, copy));
	if (!old)
		return fd < 0 || fchmod(fd, 0666 & ~mask) ? -1 : fd;
	output->in_place = fd < 0 || !becomes_like(fd, output->target, old);
	if (fd < 0 && (errno == EACCES || errno == EROFS))
		fd = open_temporary(getenv("TMPDIR") ?: P_tmpdir);
	return fd;
}

static void attach_stream(struct output *output, int fd)
{
	output->stream = fd < 0 ? NULL : fdopen(fd, "w");
	if (!output->stream)
		cannot_write(output->path, errno);
}

/* Opens a stream at once. A file is left to the caller. */
static enum place start_output(struct output *output, const char *path,
			       struct stat *status)
{
	enum place place;

	*output = (struct output){ .stream = stdout, .path = path };
	if (names_stdout(path))
		return STREAM;
	place = find_place(path, output->target, status);
	if (place == STREAM) {
		attach_stream(output, open_stream(output->target));
		*output->target = '\0';
	}
	return place;
}

void open_output(struct output *output, const char *path)
{
	struct stat status;
	enum place place = start_output(output, path, &status);

	if (place != STREAM)
		attach_stream(output,
			      open_file(output,
					place == OLD_FILE ? &status : NULL));
}

/* The room is reserved first, so that a full disk leaves the old content. */
static bool copy_temporary(const char *target)
{
	int from = open(temporary, O_RDONLY | O_CLOEXEC);
	int to = open(target, O_WRONLY | O_CLOEXEC);
	off_t size = lseek(from, 0, SEEK_END), done = 0;

	if (to < 0 || size < 0 ||
	    (size && fallocate(to, FALLOC_FL_KEEP_SIZE, 0, size) &&
	     errno != EOPNOTSUPP))
		return false;
	while (done < size)
		if (sendfile(to, from, &done, (size_t)(size - done)) <= 0)
			return false;
	close(from);
	return !ftruncate(to, size) && !fsync(to) && !close(to) &&
	       !unlink(temporary);
}

static bool put_in_place(const struct output *output)
{
	if (!output->in_place && !rename(temporary, output->target))
		return true;
	/* EBUSY: the file is a mount point, as in a container. */
	return (output->in_place || errno == EBUSY) &&
	       copy_temporary(output->target);
}

void close_output(struct output *output)
{
	FILE *stream = output->stream;

	if (stream == stdout)
		return;
	if (fflush(stream) || ferror(stream) ||
	    (*temporary && fsync(fileno(stream))) || fclose(stream))
		cannot_write(output->path, errno);
	if (!*temporary)
		return;
	if (!put_in_place(output))
		cannot_write(output->path, errno);
	*temporary = '\0';
	sigprocmask(SIG_SETMASK, &output->signals, NULL);
}

void open_log(struct output *output, const char *path)
{
	struct stat status;
	enum place place = start_output(output, path, &status);

	output->is_new = place == NEW_FILE;
	if (place != STREAM)
		attach_stream(output,
			      open(output->target,
				   O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
}

void start_log(struct output *output)
{
	if (*output->target && ftruncate(fileno(output->stream), 0))
		cannot_write(output->path, errno);
}

void abandon_log(struct output *output)
{
	if (output->is_new)
		unlink(output->target);
}

void drop_half_line(const struct output *output)
{
	int fd = open(output->target, O_RDWR | O_CLOEXEC);
	off_t end = lseek(fd, 0, SEEK_END);
	char last;

	while (end > 0 && pread(fd, &last, 1, end - 1) == 1 && last != '\n')
		end--;
	if (end >= 0 && ftruncate(fd, end))
		warn("the last line of %s is cut short", output->path);
	close(fd);
}
