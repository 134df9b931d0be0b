// SPDX-License-Identifier: MIT
/* Matching reports to listed names, which ssh and the kernel often spell differently. */
#include <stdlib.h>
#include <string.h>

#include "expected.h"

/* What may follow a short name: its domain, or a port. */
#define SEPARATORS ".:"

static int by_name_and_line(const void *left, const void *right)
{
	const struct expected_host *a = left, *b = right;

	return strcasecmp(a->name, b->name) ?:
		       (a->line > b->line) - (a->line < b->line);
}

void sort_host_list(struct expected_hosts *list)
{
	size_t kept = 0;

	qsort(list->hosts, list->nr_hosts, sizeof(*list->hosts),
	      by_name_and_line);
	for (size_t i = 0; i < list->nr_hosts; i++) {
		if (kept && !strcasecmp(list->hosts[kept - 1].name,
					list->hosts[i].name))
			free(list->hosts[i].name);
		else
			list->hosts[kept++] = list->hosts[i];
	}
	list->nr_hosts = kept;
}

void free_host_list(struct expected_hosts *list)
{
	for (size_t i = 0; i < list->nr_hosts; i++)
		free(list->hosts[i].name);
	free(list->hosts);
}

/* The index of the first name that does not sort before @name. */
static size_t first_from(const struct expected_hosts *list, const char *name)
{
	size_t low = 0, high = list->nr_hosts;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcasecmp(list->hosts[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct expected_host *find_exactly(const struct expected_hosts *list,
					  const char *name)
{
	size_t i = first_from(list, name);

	return i < list->nr_hosts && !strcasecmp(list->hosts[i].name, name) ?
		       &list->hosts[i] :
		       NULL;
}

/* "10.0" is no short form of "10.0.0.1". */
static bool is_part_of_an_address(const char *name, size_t length,
				  char separator)
{
	return separator == '.' && strspn(name, "0123456789.") >= length;
}

/* Only if no other is a longer form too: "web1" is not both web1.dc1 and web1.dc2. */
static struct expected_host *find_longer_form(const struct expected_hosts *list,
					      const char *name)
{
	struct expected_host *found = NULL;
	size_t length = strlen(name);
	char prefix[MAX_HOST_NAME + 2];

	for (const char *separator = SEPARATORS; *separator; separator++) {
		if (is_part_of_an_address(name, length, *separator))
			continue;
		snprintf(prefix, sizeof(prefix), "%s%c", name, *separator);
		for (size_t i = first_from(list, prefix);
		     i < list->nr_hosts &&
		     !strncasecmp(list->hosts[i].name, prefix, length + 1);
		     i++) {
			if (found)
				return NULL;
			found = &list->hosts[i];
		}
	}
	return found;
}

static struct expected_host *
find_shorter_form(const struct expected_hosts *list, char *name)
{
	struct expected_host *found = NULL;

	for (size_t length = strlen(name); !found && length--;) {
		if (!strchr(SEPARATORS, name[length]) ||
		    is_part_of_an_address(name, length, name[length]))
			continue;
		name[length] = '\0';
		found = find_exactly(list, name);
	}
	return found;
}

static struct expected_host *find_by_name(const struct expected_hosts *list,
					  const char *text, size_t length)
{
	char copy[MAX_HOST_NAME + 1], *name;

	if (!length || length > MAX_HOST_NAME)
		return NULL;
	*(char *)mempcpy(copy, text, length) = '\0';
	name = (char *)without_user(copy);
	return find_exactly(list, name)		    ?:
		       find_longer_form(list, name) ?:
		       find_shorter_form(list, name);
}

struct expected_host *find_expected_host(const struct expected_hosts *list,
					 const char *label, const char *name,
					 const char *file)
{
	const char *base = basename(file), *suffix = strrchr(base, '.');

	return find_by_name(list, label, strlen(label))	      ?:
		       find_by_name(list, name, strlen(name)) ?:
		       find_exactly(list, without_user(base)) ?:
		       find_by_name(list, base,
				    suffix ? (size_t)(suffix - base) :
					     strlen(base));
}
