/* SPDX-License-Identifier: MIT */
/* The hosts that a survey must have a report from. */
#ifndef PTRTAG_SURVEY_EXPECTED_H
#define PTRTAG_SURVEY_EXPECTED_H

#include "common/error.h"

#define MAX_EXPECTED_HOSTS 10000000
#define MAX_HOST_NAME 255

struct expected_host {
	char *name; /* as it was listed, less any "user@" */
	size_t line;
	bool has_report, has_bad_report;
};

/* In order of name, each once. */
struct expected_hosts {
	const char *source; /* the file, or "--expect" */
	struct expected_host *hosts;
	size_t nr_hosts;
};

/* @argument names a file, or else is the list itself. See host-list.c. */
bool read_host_list(struct expected_hosts *list, const char *argument,
		    struct error *error);

/* Orders the names, and drops those that repeat. */
void sort_host_list(struct expected_hosts *list);
void free_host_list(struct expected_hosts *list);

/*
 * The one listed host that a report stands for, or NULL. It goes by the @label
 * before the report, then the @name inside it, then the name of its @file.
 */
struct expected_host *find_expected_host(const struct expected_hosts *list,
					 const char *label, const char *name,
					 const char *file);

static inline const char *without_user(const char *name)
{
	const char *at = __builtin_strrchr(name, '@');

	return at ? at + 1 : name;
}

#endif
