// SPDX-License-Identifier: GPL-2.0
/* A user's program, in the common ground of C and C++. */
#include <ptrtag.h>
#include <string.h>

static const struct ptrtag_needs values = {
	2, 8, PTRTAG_ADDRESSES_ANY, 31, PTRTAG_DOUBLES_NONE, 0, 0, 0, 0, 0
};

PTRTAG_SPECIALISE(&values, intptr_t, factorial,
		  (struct ptrtag_scheme s, ptrtag_word n), (s, n))
{
	const ptrtag_word one = ptrtag_pack_int_unchecked(s, 1);
	ptrtag_word less;

	if (ptrtag_same(n, one) || !ptrtag_int_sub(s, n, one, &less))
		return 1;
	return ptrtag_int(s, n) * factorial(s, less);
}

PTRTAG_SPECIALISE(&values, void, five, (struct ptrtag_scheme s, ptrtag_word *w),
		  (s, w))
{
	*w = ptrtag_pack_int_unchecked(s, 5);
}

static int doubled(int x)
{
	return 2 * x;
}

static int unknown(int x)
{
	return -x;
}

static bool scans_and_dispatches(struct ptrtag_scheme s, ptrtag_word w)
{
	static int (*const table[])(int) = { NULL, doubled };
	static struct ptrtag_tagset set;
	ptrtag_word words[100];

	for (size_t i = 0; i < 100; i++)
		words[i] = w;
	ptrtag_tagset_add(&set, 42);
	return ptrtag_count(s, words, 100, &set) == 100 &&
	       PTRTAG_DISPATCH(table, unknown, ptrtag_case(s, w) - 41, (3),
			       1) == 6;
}

int main(void)
{
	static uint64_t node;
	struct ptrtag_needs needs;
	struct ptrtag_scheme s;
	ptrtag_word w;

	if (ptrtag_select(&values, &s) < 0)
		return 1;
	five(s, &w);
	if (factorial(s, w) != 120)
		return 1;

	memset(&needs, 0, sizeof(needs));
	needs.tag_bits = 7;
	needs.align = 8;
	if (ptrtag_select(&needs, &s) < 0 || !ptrtag_pack(s, &node, 42, &w))
		return 1;
	return ptrtag_tag(s, w) != 42 || ptrtag_ptr(s, w) != &node ||
	       !scans_and_dispatches(s, w) ||
	       ptrtag_kind_by_name(ptrtag_name(s)) != s.kind;
}
