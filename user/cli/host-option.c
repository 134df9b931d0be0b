// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/print.h"
#include "common/save.h"
#include "host-option.h"

bool names_a_file(const char *argument)
{
	struct stat status;

	if (!strcmp(argument, "-") || strchr(argument, '/'))
		return true;
	if (stat(argument, &status))
		return errno != ENOENT;
	return !S_ISDIR(status.st_mode) ||
	       !(find_named_host(argument) || !strcmp(argument, "all"));
}

const struct named_host *require_named_host(const char *name)
{
	const struct named_host *found = find_named_host(name);
	char names[NR_NAMED_HOSTS * 24], *end = names;

	if (found)
		return found;
	for_each(host, named_hosts)
		end = stpcpy(stpcpy(end, end > names ? ", " : ""), host->name);
	die("%s: no such file or named host; the names are %s", name, names);
}

void find_host(struct report *report, const char *argument, bool try_abis)
{
	struct error error;

	if (!argument) {
		report_this_host(report, try_abis);
	} else if (names_a_file(argument)) {
		require_other_file(NULL, argument);
		if (!report_load(report, argument, &error))
			die("%s: %s", argument, error.text);
	} else if (!strcmp(argument, "all")) {
		die("this command takes one host; ptrtag survey --host all asks them all");
	} else {
		load_named_host(report, require_named_host(argument));
	}
}

static struct report *one_more(struct host_choice *choice)
{
	choice->reports = or_out_of_memory(reallocarray(
		choice->reports, choice->count + 1, sizeof(*choice->reports)));
	return &choice->reports[choice->count++];
}

void add_hosts(struct host_choice *choice, const char *argument, bool try_abis)
{
	if (argument && !strcmp(argument, "all") && !names_a_file(argument)) {
		for_each(host, named_hosts)
			load_named_host(one_more(choice), host);
		return;
	}
	find_host(one_more(choice), argument, try_abis);
}
