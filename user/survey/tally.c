// SPDX-License-Identifier: MIT
#include <search.h>
#include <string.h>

#include "common/array.h"
#include "tally.h"

static int by_text(const void *a, const void *b)
{
	return strcmp(((const struct tally_row *)a)->text,
		      ((const struct tally_row *)b)->text);
}

static void free_row(void *row)
{
	free(((struct tally_row *)row)->text);
	free(row);
}

const struct tally_row *tally_add(struct tally *tally, char *text,
				  size_t nr_hosts)
{
	struct tally_row *fresh = allocate_or_die(sizeof(*fresh)), *row;

	*fresh = (struct tally_row){ text, 0, tally->nr_rows };
	row = *(struct tally_row **)or_out_of_memory(
		tsearch(fresh, &tally->by_text, by_text));
	if (row == fresh) {
		tally->rows = with_room(tally->rows, tally->nr_rows,
					sizeof(struct tally_row *));
		tally->rows[tally->nr_rows++] = row;
	} else {
		free_row(fresh);
	}
	row->nr_hosts += nr_hosts;
	tally->nr_hosts += nr_hosts;
	return row;
}

static int largest_first(const void *left, const void *right)
{
	const struct tally_row *a = *(struct tally_row *const *)left,
			       *b = *(struct tally_row *const *)right;

	if (a->nr_hosts != b->nr_hosts)
		return a->nr_hosts > b->nr_hosts ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

void tally_sort(struct tally *tally)
{
	if (!tally->rows)
		return;
	qsort(tally->rows, tally->nr_rows, sizeof(struct tally_row *),
	      largest_first);
	for (size_t i = 0; i < tally->nr_rows; i++)
		tally->rows[i]->index = i;
}

void tally_free(struct tally *tally)
{
	tdestroy(tally->by_text, free_row);
	free(tally->rows);
}
