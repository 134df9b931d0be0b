// SPDX-License-Identifier: MIT
/* Stands in for dwarf/, in a build with WITH_DWARF=n. */
#include "crash.h"

void find_frames(struct crash *crash, const struct snapshot *snapshot,
		 const struct ptrtag_facts *host, const char *root)
{
	(void)host;
	(void)root;
	add_frame(crash, &snapshot->mappings, crash->fault.pc);
}
