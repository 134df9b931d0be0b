// SPDX-License-Identifier: GPL-2.0
/* A line for each fact, as a module might give them, merged into a report. */
#include "fuzz.h"
#include "host/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct report host;
	struct ptrtag_facts module = ptrtag_unknown_facts(), again = module;
	char *text = strndup((const char *)data, size), *rest = text;
	const struct ptrtag_needs needs = { .align = 8 };
	struct report merged;

	for (enum fact_id id = 0; id < NR_FACTS && rest; id++) {
		char first[FACT_TEXT_SIZE], second[FACT_TEXT_SIZE];

		if (!ptrtag_fact_parse(&module, id, strsep(&rest, "\n")))
			continue;
		assert(ptrtag_fact_parse(
			&again, id, ptrtag_fact_format(&module, id, first)));
		assert(!strcmp(first, ptrtag_fact_format(&again, id, second)));
	}
	free(text);

	if (!*host.time)
		report_this_host(&host, false);
	merged = host;
	report_merge_module(&merged, &module);
	/* Whatever it says, it cannot talk experiment into more bits. */
	assert(ptrtag_max_tag_bits(&merged.found.facts, &needs) <=
	       ptrtag_max_tag_bits(&host.found.facts, &needs));
	return 0;
}
