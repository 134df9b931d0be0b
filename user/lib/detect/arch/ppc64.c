// SPDX-License-Identifier: MIT
#include <elf.h>

#include "../os.h"
#include "../widths.h"
#include "no-tagging.h"

/* No kernel gives 56, but an emulator on a 5-level host does. */
const unsigned char ptrtag_arch_windows[] = { 46, 47, 52, 56, 0 };

/*
 * On the hash MMU, asking for a high address would raise this process's address
 * limit for good. The page size settles the widths anyway.
 */
struct widths ptrtag_arch_known_widths(void)
{
	bool has_64k_pages = ptrtag_os_auxv(AT_PAGESZ) == 64 << 10;
	struct widths widths = { .max = has_64k_pages ? 52 : 46,
				 .window = has_64k_pages ? 47 : 46 };

	if (ptrtag_kernel_window(ptrtag_arch_windows) == widths.window)
		return widths;
	return (struct widths){ 0 }; /* an emulator, which a probe cannot harm */
}

void ptrtag_arch_features(struct sourced_facts *found, struct tagging tagging)
{
	(void)found;
	(void)tagging;
}
