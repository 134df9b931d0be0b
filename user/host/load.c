// SPDX-License-Identifier: MIT
/* Reading a file that must hold one report, and nothing else. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "stream.h"

struct loading {
	struct report *report;
	struct error *error;
	bool has_report, failed;
};

static void take_the_only_report(const struct entry *entry, void *context)
{
	struct loading *loading = context;
	const char *why = entry->why;

	if (loading->failed)
		return;
	if (entry->kind == ENTRY_REPORT && !loading->has_report) {
		*loading->report = *entry->report;
		loading->has_report = true;
		return;
	}
	if (entry->kind == ENTRY_REPORT)
		why = "more follows the first report; give one report only";
	loading->failed = true;
	if (entry->line && strncmp(why, "line ", strlen("line ")) != 0)
		set_error(loading->error, "line %zu: %s", entry->line, why);
	else
		set_error(loading->error, "%s", why);
}

int open_input(const char *path)
{
	return strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) :
				   fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
}

bool report_load(struct report *report, const char *path, struct error *error)
{
	struct loading loading = { .report = report, .error = error };
	int fd = open_input(path);

	if (fd < 0)
		return set_error(error, "%s", strerror(errno));
	read_entries(fd, take_the_only_report, &loading);
	close(fd);
	return !loading.failed;
}
