// SPDX-License-Identifier: MIT
#include <string.h>

#include "uses.h"

struct uses_text uses_to_text(unsigned int uses)
{
	struct uses_text out = { "" };
	char *end = out.text;

	for (enum use use = 0; use < NR_USES; use++)
		if (uses >> use & 1)
			end = stpcpy(stpcpy(end, *out.text ? "," : ""),
				     use_name(use));
	return out;
}

json_t *uses_to_json(unsigned int uses)
{
	json_t *array = json_array();

	for (enum use use = 0; use < NR_USES; use++)
		if (uses >> use & 1)
			json_add(array, json_string(use_name(use)));
	return array;
}

void print_usage(FILE *out, const struct usage *usage)
{
	fprintf(out, "Of %u processes:", usage->processes);
	for (enum use use = 0; use < NR_USES; use++)
		fprintf(out, "%s %s %u", use ? "," : "", use_name(use),
			usage->of[use]);
	fputs(".\n", out);
}
