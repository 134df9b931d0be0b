// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/detect/os.h"
#include "pmu.h"

/* @list is in the kernel's form: "0-7,16". */
static bool list_has(const char *list, long cpu)
{
	for (;;) {
		char *end;
		long first = strtol(list, &end, 10), last = first;

		if (end == list)
			return false;
		if (*end == '-')
			last = strtol(end + 1, &end, 10);
		if (first <= cpu && cpu <= last)
			return true;
		list = end + (*end == ',');
	}
}

static bool read_attribute(const char *directory, const char *pmu,
			   const char *name, char *line, size_t size)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s/%s", directory, pmu, name);
	return !ptrtag_os_read_line(path, line, size);
}

struct pmu find_core_pmu(const char *directory, int cpu)
{
	struct pmu pmu = { .name = "cpu" };
	DIR *devices = opendir(directory);
	const struct dirent *entry;
	char line[4097];

	if (!devices)
		return pmu;
	/* Only core PMUs have "cpus"; the others have "cpumask". */
	while (!pmu.type && (entry = readdir(devices))) {
		const char *name = entry->d_name;

		if (read_attribute(directory, name, "cpus", line,
				   sizeof(line)) &&
		    list_has(line, cpu) &&
		    read_attribute(directory, name, "type", line,
				   sizeof(line))) {
			snprintf(pmu.name, sizeof(pmu.name), "%.63s", name);
			pmu.type = (unsigned int)strtoul(line, NULL, 10);
		}
	}
	closedir(devices);
	return pmu;
}
