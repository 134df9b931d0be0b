/* SPDX-License-Identifier: GPL-2.0 */
/* The promise that matters: what ptrtag_select() grants holds real pointers. */
#ifndef SELFTESTS_ROUND_TRIP_H
#define SELFTESTS_ROUND_TRIP_H

#include <ptrtag.h>

/* Packs @high and pointers into the heap and the stack, and loads through them. */
bool real_pointers_survive(struct ptrtag_scheme s, void *high);

/*
 * The same for every tag width that is granted. Returns the widest such tag for
 * 8-aligned pointers, or -1 if a pointer did not survive.
 */
int widest_tag_that_round_trips(void *high);

#endif
