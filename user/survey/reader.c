// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reader.h"
#include "saved-survey.h"
#include "common/same-file.h"
#include "host/named.h"
#include "host/stream.h"
#include "common/walk.h"

struct fleet_reader {
	struct fleet *fleet;
	struct expected_hosts *expected;
	bool is_old;
	struct stat output,
		errors; /* where stdout or --output, and stderr, go */
	const char *input_in_the_way; /* one that the output would damage */

	/* The file being read. */
	const char *path;
	bool is_named, is_output, is_errors;
};

static void add_stray(const char *path, const char *why, void *context)
{
	struct fleet *fleet = ((struct fleet_reader *)context)->fleet;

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
	struct fleet *fleet = ((struct fleet_reader *)context)->fleet;

	fleet_fail(fleet, FAILURE_BAD_REPORT,
		   (struct origin){ fleet_keep(fleet, path), 0 }, "", why);
}

/* What gathers in a directory of reports, and cannot stand for a host. */
static bool is_clutter(const struct fleet_reader *reader, enum entry_kind kind)
{
	if (kind == ENTRY_REPORT)
		return false;
	if (reader->is_named)
		return kind == ENTRY_SURVEY && reader->is_output;
	return kind == ENTRY_SURVEY || is_dot_file(basename(reader->path)) ||
	       (kind == ENTRY_STRAY &&
		(reader->is_output || reader->is_errors));
}

static void take_entry(const struct entry *entry, void *context)
{
	struct fleet_reader *reader = context;
	struct origin origin = { reader->path, entry->line };
	const char *name = entry->report ? entry->report->host : "";
	struct expected_host *expected = NULL;
	struct error error;

	if (entry->kind == ENTRY_SURVEY && reader->is_old && reader->is_named &&
	    strcmp(reader->path, "-") != 0) {
		if (!read_saved_survey(reader->fleet, reader->path,
				       reader->expected, &error))
			add_unreadable(reader->path, error.text, reader);
		return;
	}
	if (is_clutter(reader, entry->kind))
		return;
	if (reader->is_output)
		reader->input_in_the_way = reader->path;
	if (reader->expected && entry->kind <= ENTRY_BAD_REPORT)
		expected = find_expected_host(reader->expected, entry->label,
					      name, reader->path);
	if (expected && entry->kind == ENTRY_REPORT)
		expected->has_report = true;
	else if (expected)
		expected->has_bad_report = true;

	/* These are the names that ssh and Ansible know. */
	if (expected || *entry->label)
		name = expected ? expected->name : entry->label;
	if (entry->kind == ENTRY_REPORT)
		fleet_add(reader->fleet, entry->report, name, origin);
	else
		fleet_fail(reader->fleet,
			   entry->kind == ENTRY_BAD_REPORT ?
				   FAILURE_BAD_REPORT :
				   FAILURE_STRAY,
			   origin, name, entry->why);
}

static void read_file(const char *path, bool named, void *context)
{
	struct fleet_reader *reader = context;
	int fd = open_input(path);
	struct stat status;

	if (fd < 0 || fstat(fd, &status)) {
		if (named || !is_dot_file(basename(path)))
			add_unreadable(path, strerror(errno), reader);
	} else {
		reader->path = fleet_keep(reader->fleet, path);
		reader->is_named = named;
		reader->is_output = is_same_file(&status, &reader->output);
		reader->is_errors = is_same_file(&status, &reader->errors);
		read_entries(fd, take_entry, reader);
	}
	if (fd >= 0)
		close(fd);
}

static void read_path(struct fleet_reader *reader, const char *path)
{
	const struct fleet *fleet = reader->fleet;
	size_t before = fleet->nr_hosts + fleet->nr_failures;
	struct stat status;

	if (!strcmp(path, "-")) {
		read_file(path, true, reader);
		return;
	}
	walk(path,
	     &(struct walker){ read_file, add_unreadable, skip_link,
			       add_empty_directory, true, .context = reader });
	/*
	 * A directory that gave nothing at all, as when it holds only a
	 * survey's output, is a gap too.
	 */
	if (fleet->nr_hosts + fleet->nr_failures == before &&
	    (stat(path, &status) || S_ISDIR(status.st_mode)))
		add_empty_directory(path, reader);
}

static void add_named_hosts(struct fleet *fleet, uint32_t wanted)
{
	struct report report;

	for (size_t i = 0; i < NR_NAMED_HOSTS; i++) {
		if (!(wanted >> i & 1))
			continue;
		load_named_host(&report, &named_hosts[i]);
		fleet_add(fleet, &report, report.host,
			  (struct origin){ named_hosts_origin, 0 });
	}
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
				   host->name, NO_REPORT);
	}
}

bool read_fleet(struct fleet *fleet, const struct fleet_sources *sources,
		struct error *error)
{
	struct fleet_reader reader = { .fleet = fleet,
				       .expected = sources->expected,
				       .is_old = sources->is_old };

	if (!stat_output(sources->output, &reader.output) && errno != ENOENT)
		return set_error(error, "cannot write %s: %s",
				 sources->output ?: "the output",
				 strerror(errno));
	fstat(STDERR_FILENO, &reader.errors);
	for (char *const *path = sources->paths; *path; path++)
		read_path(&reader, *path);
	add_named_hosts(fleet, sources->named_hosts);
	if (sources->expected && !sources->is_old)
		add_missing_hosts(fleet, sources->expected);
	fleet_close(fleet);
	return !reader.input_in_the_way ||
	       set_error(error, OUTPUT_IS_INPUT, reader.input_in_the_way);
}
