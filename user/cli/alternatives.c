// SPDX-License-Identifier: MIT
#include "alternatives.h"
#include "common/json.h"

void print_alternatives(FILE *out, const struct advice *advice)
{
	fputs("\nWhat would fit:\n", out);
	for_each_alternative(other, advice)
		fprintf(out, "  %-10s with %s\n", ptrtag_kind_name(other->kind),
			needs_to_options(&other->needs).text);
	fputs("  a fat pointer (tag and pointer in two words), on any host\n",
	      out);
}

json_t *alternatives_to_json(const struct advice *advice)
{
	json_t *array = json_array();

	for_each_alternative(other, advice)
		json_add(array,
			 json_pack("{ss so}", "scheme",
				   ptrtag_kind_name(other->kind), "needs",
				   needs_to_json(&other->needs)));
	return array;
}
