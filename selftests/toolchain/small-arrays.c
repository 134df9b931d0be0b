// SPDX-License-Identifier: GPL-2.0
/* Right uses of the headers that tempt a compiler to warn. It is only compiled. */
#include <ptrtag.h>

PTRTAG_DECLARE(needs, .tag_bits = 2, .align = 8);
PTRTAG_DECLARE_FIXED(fixed, PTRTAG_LOW_BITS, .tag_bits = 2, .align = 8);

static struct ptrtag_tagset set;

#define SCAN_SMALL_ARRAYS(name, scheme)                                   \
	uint64_t name(struct ptrtag_scheme given, const ptrtag_word *any, \
		      const ptrtag_word32 *any32, size_t n);              \
	uint64_t name(struct ptrtag_scheme given, const ptrtag_word *any, \
		      const ptrtag_word32 *any32, size_t n)               \
	{                                                                 \
		const struct ptrtag_scheme s = ((void)given, scheme);     \
		ptrtag_word few[3] = { any[0], any[1], any[2] };          \
		size_t counts[4], counts32[4], found;                     \
		void *out[3];                                             \
		int64_t sum = 0;                                          \
                                                                          \
		ptrtag_histogram(s, any, n, counts);                      \
		ptrtag_histogram32(s, any32, n, counts32);                \
		found = ptrtag_filter(s, few, 3, &set, out);              \
		found += ptrtag_pack_array(s, out, found, 1, few);        \
		found += ptrtag_count(s, few, n % 4, &set);               \
		found += ptrtag_sum_ints(s, few, 3, &sum);                \
		return counts[3] + counts32[3] + found + (uint64_t)sum +  \
		       ptrtag_sum_field(s, few, 3, &set, 0);              \
	}

SCAN_SMALL_ARRAYS(chosen_at_run_time, given)
SCAN_SMALL_ARRAYS(fixed_in_the_source, ptrtag_layout(PTRTAG_LOW_BITS, &fixed))
