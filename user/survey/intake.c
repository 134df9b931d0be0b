// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "intake.h"
#include "report/same-file.h"
#include "report/stream.h"
#include "report/walk.h"

struct intake {
	struct fleet *fleet;
	struct expected_hosts *expected;
	struct stat output,
		errors; /* where stdout or --output, and stderr, go */
	const char *input_in_the_way; /* one that the output would damage */

	/* The file being read. */
	const char *path;
	bool is_named, is_output, is_errors;
};

static void add_stray(const char *path, const char *why, void *context)
{
	struct fleet *fleet = ((struct intake *)context)->fleet;

	fleet_fail(fleet, FAILURE_STRAY,
		   (struct origin){ fleet_keep(fleet, path), 0 }, "", why);
}

static void skip_link(const char *path, const char *why, void *context)
{
	if (!is_dot_file(basename(path)))
		add_stray(path, why, context);
}

static void add_empty_directory(const char *path, void *context)
{
	add_stray(path, "empty: this directory has no report", context);
}

static void add_unreadable(const char *path, const char *why, void *context)
{
	struct fleet *fleet = ((struct intake *)context)->fleet;

	fleet_fail(fleet, FAILURE_BAD_REPORT,
		   (struct origin){ fleet_keep(fleet, path), 0 }, "", why);
}

/* What gathers in a directory of reports, and cannot stand for a host. */
static bool is_clutter(const struct intake *intake, enum entry_kind kind)
{
	if (kind == ENTRY_REPORT)
		return false;
	if (intake->is_named)
		return kind == ENTRY_SURVEY && intake->is_output;
	return kind == ENTRY_SURVEY || is_dot_file(basename(intake->path)) ||
	       (kind == ENTRY_STRAY &&
		(intake->is_output || intake->is_errors));
}

static void take_entry(const struct entry *entry, void *context)
{
	struct intake *intake = context;
	struct origin origin = { intake->path, entry->line };
	const char *name = entry->report ? entry->report->host : "";
	struct expected_host *expected = NULL;

	if (is_clutter(intake, entry->kind))
		return;
	if (intake->is_output)
		intake->input_in_the_way = intake->path;
	if (intake->expected && entry->kind <= ENTRY_BAD_REPORT)
		expected = find_expected_host(intake->expected, entry->label,
					      name, intake->path);
	if (expected && entry->kind == ENTRY_REPORT)
		expected->has_report = true;
	else if (expected)
		expected->has_bad_report = true;

	if (!*name)
		name = entry->label;
	if (entry->kind == ENTRY_REPORT)
		fleet_add(intake->fleet, entry->report, name, origin);
	else
		fleet_fail(intake->fleet,
			   entry->kind == ENTRY_BAD_REPORT ?
				   FAILURE_BAD_REPORT :
				   FAILURE_STRAY,
			   origin, name, entry->why);
}

static void read_file(const char *path, bool named, void *context)
{
	struct intake *intake = context;
	int fd = open_input(path);
	struct stat status;

	if (fd < 0 || fstat(fd, &status)) {
		if (named || !is_dot_file(basename(path)))
			add_unreadable(path, strerror(errno), intake);
	} else {
		intake->path = fleet_keep(intake->fleet, path);
		intake->is_named = named;
		intake->is_output = is_same_file(&status, &intake->output);
		intake->is_errors = is_same_file(&status, &intake->errors);
		read_entries(fd, take_entry, intake);
	}
	if (fd >= 0)
		close(fd);
}

static void read_path(struct intake *intake, const char *path)
{
	const struct fleet *fleet = intake->fleet;
	size_t before = fleet->nr_hosts + fleet->nr_failures;
	struct stat status;

	if (!strcmp(path, "-")) {
		read_file(path, true, intake);
		return;
	}
	walk(path, &(struct walker){ read_file, add_unreadable, skip_link,
				     add_empty_directory, true, intake });
	/* As when it has only the last survey's output. */
	if (fleet->nr_hosts + fleet->nr_failures == before &&
	    (stat(path, &status) || S_ISDIR(status.st_mode)))
		add_empty_directory(path, intake);
}

static void add_missing_hosts(struct fleet *fleet,
			      const struct expected_hosts *list)
{
	fleet->nr_expected = list->nr_hosts;
	for (size_t i = 0; i < list->nr_hosts; i++) {
		const struct expected_host *host = &list->hosts[i];

		fleet->nr_missing += !host->has_report;
		if (!host->has_report && !host->has_bad_report)
			fleet_fail(fleet, FAILURE_MISSING_HOST,
				   (struct origin){ list->source, host->line },
				   host->name, "no report");
	}
}

bool read_fleet(struct fleet *fleet, const struct fleet_sources *sources,
		struct problem *problem)
{
	struct intake intake = { .fleet = fleet,
				 .expected = sources->expected };

	if (!stat_output(sources->output, &intake.output) && errno != ENOENT)
		return complain(problem, "cannot write %s: %s",
				sources->output ?: "the output",
				strerror(errno));
	fstat(STDERR_FILENO, &intake.errors);
	for (char *const *path = sources->paths; *path; path++)
		read_path(&intake, *path);
	if (sources->expected)
		add_missing_hosts(fleet, sources->expected);
	fleet_close(fleet);
	return !intake.input_in_the_way ||
	       complain(problem, OUTPUT_IS_INPUT, intake.input_in_the_way);
}
