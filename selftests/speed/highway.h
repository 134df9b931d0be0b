/* SPDX-License-Identifier: GPL-2.0 */
/* The scans that are held against Highway, and its loops for them. */
#ifndef SELFTESTS_SPEED_HIGHWAY_H
#define SELFTESTS_SPEED_HIGHWAY_H

#include <ptrtag.h>

/* One tag is the first of these. */
#define FEW_TAGS(each) each(1) each(2) each(6)

enum set_scan {
	COUNT_ONE,
	COUNT_FEW,
	FILTER_ONE,
	NR_SET_SCANS
};

typedef size_t highway_fn(const ptrtag_word *words, size_t n, void **out);

/* By kind and scan, the ways that it can be written; some are NULL. */
#define HIGHWAY_WAYS 4
struct highway_loops {
	highway_fn *of[PTRTAG_LAST_KIND + 1][NR_SET_SCANS][HIGHWAY_WAYS];
};

/* Of eight tags, or as many as the scheme has. */
PTRTAG_BODY struct ptrtag_scheme scanned_scheme(enum ptrtag_kind kind)
{
	struct ptrtag_needs needs = PTRTAG_ZERO_;

	needs.tag_bits = kind == PTRTAG_SELF_TAG ? 2 : 3;
	needs.align = 8;
	needs.doubles = kind >= PTRTAG_NAN_BOX ? PTRTAG_DOUBLES_MOST :
						 PTRTAG_DOUBLES_NONE;
	return ptrtag_layout(kind, &needs);
}

#endif
