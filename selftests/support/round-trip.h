/* SPDX-License-Identifier: GPL-2.0 */
/* The promise that matters: what ptrtag_select() grants holds real pointers. */
#ifndef SELFTESTS_ROUND_TRIP_H
#define SELFTESTS_ROUND_TRIP_H

/*
 * For every tag width that is granted, packs @high and pointers into the heap
 * and the stack, and loads through them. Returns the widest such tag for
 * 8-aligned pointers, or -1 if a pointer did not survive.
 */
int widest_tag_that_round_trips(void *high);

#endif
