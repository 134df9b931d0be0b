// SPDX-License-Identifier: MIT
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "fleet.h"

#define obstack_chunk_alloc allocate_or_die
#define obstack_chunk_free free
#define STORAGE_CHUNK (64 << 10)

const char named_hosts_origin[] = "--host";

void fleet_open(struct fleet *fleet)
{
	memset(fleet, 0, sizeof(*fleet));
	obstack_begin(&fleet->storage, STORAGE_CHUNK);
}

/* <obstack.h> aligns a pointer by arithmetic on NULL, which UBSan would report. */
__attribute__((no_sanitize("pointer-overflow"))) const char *
fleet_keep(struct fleet *fleet, const char *text)
{
	return obstack_copy0(&fleet->storage, text, strlen(text));
}

void fleet_fail(struct fleet *fleet, enum failure_kind kind,
		struct origin origin, const char *host, const char *why)
{
	fleet->failures = with_room(fleet->failures, fleet->nr_failures,
				    sizeof(struct failure));
	fleet->failures[fleet->nr_failures++] =
		(struct failure){ kind, origin, fleet_keep(fleet, host),
				  fleet_keep(fleet, why) };
}

/* The facts come first in a class, and have no padding. */
int compare_facts(const void *a, const void *b)
{
	return memcmp(
		a, b,
		sizeof(struct ptrtag_facts)); // NOLINT(bugprone-suspicious-memory-comparison)
}

static struct host_class *class_for(struct fleet *fleet,
				    const struct ptrtag_facts *facts)
{
	struct host_class **found = tfind(facts, &fleet->class_tree,
					  compare_facts),
			  *class;

	if (found || fleet->nr_classes == MAX_CLASSES)
		return found ? *found : NULL;
	class = or_out_of_memory(malloc(sizeof(*class)));
	*class = (struct host_class){ *facts, .first_host = fleet->nr_hosts };
	or_out_of_memory(tsearch(class, &fleet->class_tree, compare_facts));
	return fleet->classes[fleet->nr_classes++] = class;
}

void fleet_add(struct fleet *fleet, const struct report *report,
	       const char *name, struct origin origin)
{
	struct host host = { .class = class_for(fleet, &report->found.facts),
			     .origin = origin,
			     .usage = report->usage,
			     .module = report->module };

	if (!host.class) {
		fleet_fail(fleet, FAILURE_BAD_REPORT, origin, name,
			   "a survey holds at most " TEXT_OF(
				   MAX_CLASSES) " classes of host");
		return;
	}
	host.class->nr_hosts++;
	host.name = fleet_keep(fleet, name);
	host.kernel = fleet_keep(fleet, report->kernel);
	host.time = fleet_keep(fleet, report->time);
	for_each_host_fact(id)
		host.disputed |= (uint32_t)report->disputed[id] << id;
	fleet->hosts = with_room(fleet->hosts, fleet->nr_hosts, sizeof(host));
	fleet->hosts[fleet->nr_hosts++] = host;
}

static int largest_first(const void *left, const void *right)
{
	const struct host_class *a = *(struct host_class *const *)left,
				*b = *(struct host_class *const *)right;

	if (a->nr_hosts != b->nr_hosts)
		return a->nr_hosts > b->nr_hosts ? -1 : 1;
	return a->first_host < b->first_host ? -1 : 1;
}

static int by_name(const void *left, const void *right)
{
	const struct host *a = *(struct host *const *)left,
			  *b = *(struct host *const *)right;

	return strcmp(a->name, b->name) ?: a < b ? -1 : 1;
}

static void find_namesakes(struct fleet *fleet)
{
	size_t n = fleet->nr_hosts;
	struct host **sorted =
		or_out_of_memory(calloc(n + 1, sizeof(struct host *)));

	for (size_t i = 0; i < n; i++)
		sorted[i] = &fleet->hosts[i];
	qsort(sorted, n, sizeof(struct host *), by_name);
	for (size_t first = 0, end = 1; first < n; first = end++) {
		while (end < n && *sorted[first]->name &&
		       !strcmp(sorted[first]->name, sorted[end]->name))
			end++;
		sorted[first]->first_of_name = true;
		for (size_t i = first; i < end; i++)
			sorted[i]->namesakes = (uint32_t)(end - first);
	}
	free(sorted);
}

static void pass_over_strays(struct fleet *fleet)
{
	size_t kept = 0;

	for (size_t i = 0; i < fleet->nr_failures; i++) {
		struct failure failure = fleet->failures[i];

		if (failure.kind == FAILURE_STRAY)
			continue;
		fleet->failures[i] = fleet->failures[kept];
		fleet->failures[kept++] = failure;
	}
	fleet->nr_passed_over = fleet->nr_failures - kept;
	fleet->nr_failures = kept;
}

void fleet_close(struct fleet *fleet)
{
	if (fleet->nr_expected && !fleet->nr_missing)
		pass_over_strays(fleet);
	qsort(fleet->classes, fleet->nr_classes, sizeof(struct host_class *),
	      largest_first);
	for (size_t i = 0; i < fleet->nr_classes; i++)
		fleet->classes[i]->index = i;
	find_namesakes(fleet);
}

void fleet_free(struct fleet *fleet)
{
	tdestroy(fleet->class_tree, free);
	obstack_free(&fleet->storage, NULL);
	free(fleet->hosts);
	free(fleet->failures);
}
