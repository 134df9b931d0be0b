// SPDX-License-Identifier: GPL-2.0
/* Compiled, and its calls looked at. */
#include <ptrtag.h>

int case_0(int x), case_1(int x), case_2(int x), case_3(int x), unknown(int x);
int dispatch(uintptr_t tag, int x);

static int (*const table[])(int) = { case_0, case_1, case_2, case_3 };

int dispatch(uintptr_t tag, int x)
{
	return PTRTAG_DISPATCH(table, unknown, tag, (x), 2, 0) + 1;
}
