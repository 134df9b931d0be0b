/* SPDX-License-Identifier: GPL-2.0 */
/* Every layout that holds numbers, for property tests. */
#ifndef SELFTESTS_LAYOUTS_H
#define SELFTESTS_LAYOUTS_H

#include "lib/util.h"

/* Each kind, tag width, alignment to 64 bytes, and scanner_safe or not. */
#define NR_TRIES (PTRTAG_LAST_KIND * 64 * 7 * 2)

/* Its kind is 0 where that try has no layout. */
static inline struct ptrtag_scheme layout_with_ints(unsigned int try)
{
	enum ptrtag_kind kind = 1 + try % PTRTAG_LAST_KIND;
	unsigned int rest = try / PTRTAG_LAST_KIND;
	const struct ptrtag_needs needs = {
		.tag_bits = rest % 64,
		.align = 1U << rest / 64 % 7,
		.int_bits = 1,
		.hardware_untag = kind == PTRTAG_HW_TAG,
		.scanner_safe = rest / 64 / 7,
	};

	return ptrtag_layout(kind, &needs);
}

/* Whether @w is exactly one of a pointer, an integer and a double. */
static inline bool has_one_type(struct ptrtag_scheme s, ptrtag_word w)
{
	return ptrtag_is_ptr(s, w) + ptrtag_is_int(s, w) +
			       ptrtag_is_double(s, w) ==
		       1 &&
	       (ptrtag_is_ptr(s, w) ||
		!(ptrtag_has_tag(s, w, 0) ||
		  ptrtag_has_tag(s, w, ptrtag_tag_max(s))));
}

#endif
