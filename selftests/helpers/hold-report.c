// SPDX-License-Identifier: GPL-2.0
/* Prints whatever the report on stdin grants, and the library refuses this process. */
#include "host/report.h"

static bool grants_more(const struct ptrtag_facts *facts,
			const struct ptrtag_needs *needs, size_t *granted)
{
	for_each_kind(kind) {
		struct ptrtag_verdict verdict;

		if (ptrtag_explain(facts, needs, kind, &verdict))
			continue;
		++*granted;
		if (ptrtag_verify(kind, needs)) {
			printf("%s with %u tag bits: %s\n",
			       ptrtag_kind_name(kind), needs->tag_bits,
			       verdict.reason);
			return true;
		}
	}
	return false;
}

int main(int argc, char **argv)
{
	/* An argument leaves out the programs that promise an untagged heap. */
	unsigned int variants = argc > 1 && *argv[1] ? 8 : 16;
	struct error error;
	struct report report;
	size_t granted = 0;

	if (!report_load(&report, "-", &error))
		return puts(error.text), 2;
	for (unsigned int i = 0; i < variants; i++) {
		struct ptrtag_needs needs = { .align = 8,
					      .addresses = i & 1,
					      .doubles = i & 2,
					      .hardware_untag = i & 4,
					      .untagged_heap = i & 8 };

		for (; needs.tag_bits <= 30; needs.tag_bits++)
			if (grants_more(&report.found.facts, &needs, &granted))
				return 1;
	}
	return granted ? 0 : 2;
}
