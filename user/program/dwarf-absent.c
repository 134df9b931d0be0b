// SPDX-License-Identifier: MIT
/* Stands in for dwarf/, in a build with WITH_DWARF=n: sites get no source lines. */
#include "elf/reader.h"

void name_lines(struct reader *reader)
{
	(void)reader;
}
