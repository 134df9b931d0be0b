// SPDX-License-Identifier: MIT
/* A line for each bad report, one for each cause of strays, and one for missing hosts. */
#include <string.h>

#include "render.h"
#include "survey/expected.h"

#define NAMES_SHOWN 10
#define MOST_CAUSES 32

static void warn_at(const struct failure *failure, const char *addition)
{
	char line[24] = "";

	if (failure->origin.line)
		snprintf(line, sizeof(line), ":%zu", failure->origin.line);
	warn("%s%s: %s%s", failure->origin.file, line, failure->why, addition);
}

static bool has_same_cause(const struct failure *a, const struct failure *b)
{
	return !strncmp(a->why, b->why, strcspn(a->why, ":") + 1);
}

static void warn_of_strays(const struct fleet *fleet)
{
	struct {
		const struct failure *first;
		size_t more;
	} causes[MOST_CAUSES], *end = causes, *cause;
	char more[48], addition[128];

	for (size_t i = 0; i < fleet->nr_failures; i++) {
		const struct failure *stray = &fleet->failures[i];

		if (stray->kind != FAILURE_STRAY)
			continue;
		for (cause = causes;
		     cause < end && !has_same_cause(cause->first, stray);)
			cause++;
		if (cause < end)
			cause->more++;
		else if (end < causes + MOST_CAUSES)
			*end++ = (__typeof__(*end)){ stray, 0 };
		else
			warn_at(stray, "");
	}
	for (cause = causes; cause < end; cause++) {
		snprintf(more, sizeof(more), " (and in %zu more %s)",
			 COUNTED(cause->more, "file"));
		snprintf(addition, sizeof(addition), "%s%s",
			 cause->more ? more : "",
			 fleet->nr_expected || !fleet->nr_hosts ?
				 "" :
				 "; a failed host? --expect HOSTS can tell");
		warn_at(cause->first, addition);
	}
}

static void warn_of_missing_hosts(const struct fleet *fleet)
{
	char names[NAMES_SHOWN * (MAX_HOST_NAME + 2) + 1], *end = names;
	const char *list = NULL;
	size_t n = 0;

	for (size_t i = 0; i < fleet->nr_failures; i++) {
		const struct failure *failure = &fleet->failures[i];

		if (failure->kind != FAILURE_MISSING_HOST || ++n > NAMES_SHOWN)
			continue;
		list = failure->origin.file;
		end = stpcpy(stpcpy(end, n > 1 ? ", " : ""), failure->host);
	}
	if (n > NAMES_SHOWN)
		warn("%s: no report from %s and %zu more; --csv lists them all",
		     list, names, n - NAMES_SHOWN);
	else if (n)
		warn("%s: no report from %s", list, names);
}

void warn_of_failures(const struct fleet *fleet)
{
	for (size_t i = 0; i < fleet->nr_failures; i++)
		if (fleet->failures[i].kind == FAILURE_BAD_REPORT)
			warn_at(&fleet->failures[i], "");
	warn_of_strays(fleet);
	warn_of_missing_hosts(fleet);
}
