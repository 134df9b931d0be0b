// SPDX-License-Identifier: GPL-2.0
/* Built in many ways, and inspected. It needs no C library unless it has main(). */
#include <ptrtag.h>

#if defined(FIXED)
PTRTAG_DECLARE_FIXED(needs, FIXED, NEEDS);
#elif defined(NEEDS)
PTRTAG_DECLARE(needs, NEEDS);
#endif

int written = 1;

#ifdef PRINT_LAYOUT
#include <stdio.h>

int main(void)
{
	return printf("0x%016llx\n",
		      (unsigned long long)ptrtag_layout(FIXED, &needs).id) < 0;
}
#else
int main(int argc, char **argv)
{
	return written += argv[argc - 1][0] + argc;
}
#endif
