/* SPDX-License-Identifier: MIT */
/* Finding out whether a command would write to a file that it reads. */
#ifndef PTRTAG_COMMON_SAME_FILE_H
#define PTRTAG_COMMON_SAME_FILE_H

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OUTPUT_IS_INPUT "the output would go into %s, which is an input"

static inline bool names_stdout(const char *path)
{
	return !path || !strcmp(path, "-");
}

static inline bool stat_output(const char *path, struct stat *status)
{
	return !(names_stdout(path) ? fstat(STDOUT_FILENO, status) :
				      stat(path, status));
}

/* Only for regular files: a terminal or /dev/null may well be both. */
static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
	return S_ISREG(a->st_mode) && S_ISREG(b->st_mode) &&
	       a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
