// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "since.h"

/* A report of either fleet, or a failure that names its host. */
struct mention {
	const char *name;
	const struct host *host; /* NULL for a failure */
	bool is_new;
};

struct mentions {
	struct mention *all;
	size_t count;
};

static void add_mention(struct mentions *list, struct mention mention)
{
	list->all = with_room(list->all, list->count, sizeof(mention));
	list->all[list->count++] = mention;
}

static void add_fleet(struct mentions *list, struct comparison *since,
		      const struct fleet *fleet)
{
	const bool is_new = fleet != since->old;

	for_each_host(host, fleet) {
		if (*host->name)
			add_mention(list, (struct mention){ host->name, host,
							    is_new });
		else
			since->nr_nameless++;
	}
	for (size_t i = 0; i < fleet->nr_failures; i++)
		if (fleet->failures[i].kind == FAILURE_BAD_REPORT &&
		    *fleet->failures[i].host)
			add_mention(list,
				    (struct mention){ fleet->failures[i].host,
						      NULL, is_new });
}

static int by_name_old_first(const void *left, const void *right)
{
	const struct mention *a = left, *b = right;

	return strcasecmp(a->name, b->name)  ?:
		       a->is_new - b->is_new ?:
		       !a->host || !b->host ?
		       !a->host - !b->host :
		       compare_facts(&a->host->class->facts,
				     &b->host->class->facts);
}

/* "user_bits_max was 47 and is 56"; NULL if no fact differs. */
static char *describe_difference(const struct ptrtag_facts *old,
				 const struct ptrtag_facts *new)
{
	char was[FACT_TEXT_SIZE], is[FACT_TEXT_SIZE], *text = NULL;

	for_each_host_fact(id) {
		char *before = text;

		if (!strcmp(ptrtag_fact_format(old, id, was),
			    ptrtag_fact_format(new, id, is)))
			continue;
		text = format_or_die("%s%s%s was %s and is %s", before ?: "",
				     before ? "; " : "",
				     ptrtag_fact_table[id].name, was, is);
		free(before);
	}
	return text;
}

/* The @nr_old mentions from @first on are of the old fleet, and the rest up to @end of the new. */
static void compare_host(struct comparison *since, const struct fleet *fleet,
			 const struct mention *first, size_t nr_old,
			 const struct mention *end)
{
	if (first + nr_old == end) {
		since->went =
			with_room(since->went, since->nr_went, sizeof(char *));
		since->went[since->nr_went++] = first->name;
	}
	for (const struct mention *each = first + nr_old;
	     each < end && each->host; each++) {
		struct change *change =
			&since->changes[each->host - fleet->hosts];
		const struct mention key = { each->name, each->host, false };
		char *difference;

		change->came = !nr_old;
		/* A name may have several reports. */
		if (change->came || bsearch(&key, first, nr_old, sizeof(key),
					    by_name_old_first))
			continue;
		difference =
			first->host ?
				describe_difference(&first->host->class->facts,
						    &each->host->class->facts) :
				copy_or_die("its old report could not be read");
		if (difference)
			change->difference =
				tally_add(&since->differences, difference, 1);
	}
}

void compare_fleets(struct comparison *since, const struct fleet *fleet)
{
	struct mentions list = { 0 };

	since->changes = or_out_of_memory(
		calloc(fleet->nr_hosts, sizeof(*since->changes)));
	add_fleet(&list, since, since->old);
	add_fleet(&list, since, fleet);
	if (!list.all)
		return;
	qsort(list.all, list.count, sizeof(*list.all), by_name_old_first);
	for (size_t first = 0, end = 0; first < list.count; first = end) {
		size_t nr_old = 0;

		while (end < list.count &&
		       !strcasecmp(list.all[first].name, list.all[end].name))
			nr_old += !list.all[end++].is_new;
		compare_host(since, fleet, list.all + first, nr_old,
			     list.all + end);
	}
	tally_sort(&since->differences);
	free(list.all);
}

void free_comparison(struct comparison *since)
{
	tally_free(&since->differences);
	free(since->changes);
	free(since->went);
}
