// SPDX-License-Identifier: MIT
#include <string.h>

#include "common/json.h"
#include "common/print.h"
#include "stayed-low.h"

/* A file's zeroed data comes right after it, and has no name. */
static bool continues_a_file(const struct mappings *mappings, size_t i)
{
	return i && *mappings->all[i - 1].name == '/' &&
	       mappings->all[i - 1].last + 1 == mappings->all[i].start;
}

void add_stayed_low(json_t *names, const struct mappings *mappings,
		    unsigned int window_bits)
{
	for (size_t i = 0; i < mappings->count; i++) {
		const struct mapping *each = &mappings->all[i];

		/* The kernel's [vvar] goes with its [vdso]. */
		if (each->start >> window_bits ||
		    !strncmp(each->name, "[vvar", strlen("[vvar")))
			continue;
		if (*each->name || !continues_a_file(mappings, i))
			require_memory(!json_object_set_new_nocheck(
				names, *each->name ? each->name : "[anonymous]",
				json_true()));
	}
}
