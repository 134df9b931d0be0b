// SPDX-License-Identifier: GPL-2.0
/* A user's program, in the common ground of C and C++. */
#include <ptrtag.h>
#include <string.h>

int main(void)
{
	static uint64_t node;
	struct ptrtag_needs needs;
	struct ptrtag_scheme s;
	ptrtag_word w;

	memset(&needs, 0, sizeof(needs));
	needs.tag_bits = 7;
	needs.align = 8;
	if (ptrtag_select(&needs, &s) < 0 || !ptrtag_pack(s, &node, 42, &w))
		return 1;
	return ptrtag_tag(s, w) != 42 || ptrtag_ptr(s, w) != &node ||
	       ptrtag_kind_by_name(ptrtag_name(s)) != s.kind;
}
