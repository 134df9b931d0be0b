/* SPDX-License-Identifier: MIT */
/* Counting hosts by a text that they share, such as the reason that they block. */
#ifndef PTRTAG_SURVEY_TALLY_H
#define PTRTAG_SURVEY_TALLY_H

#include <stddef.h>

struct tally_row {
	char *text;
	size_t nr_hosts;
	size_t index; /* in rows[] */
};

/* All zero is empty. */
struct tally {
	struct tally_row **rows;
	size_t nr_rows, nr_hosts;
	void *by_text;
};

/* Takes over @text, which is from malloc(). The row stays where it is. */
const struct tally_row *tally_add(struct tally *tally, char *text,
				  size_t nr_hosts);

/* Puts the row with the most hosts first. */
void tally_sort(struct tally *tally);
void tally_free(struct tally *tally);

#endif
