// SPDX-License-Identifier: GPL-2.0
/* The input as all that explain reads: a pasted line, a list of mappings, and a core. */
#include "address/pasted.h"
#include "address/readings.h"
#include "fuzz.h"
#include "program/core.h"

static void explain(uint64_t value, const struct mappings *mappings)
{
	static const struct ptrtag_facts hosts[] = {
		{ "x86_64", 64, 4096, 57, 57, 56, 47, .heap_tag_mask = 0 },
		{ "aarch64", 64, 4096, 48, 39, 39, 39, PTRTAG_ACTIVE,
		  .heap_tag_mask = PTRTAG_MASK_UNKNOWN },
		{ "i686", 32, 4096, 32, 32, 32, 32, .heap_tag_mask = 0 },
	};
	struct readings readings;

	for_each(host, hosts) {
		find_readings(&readings, value, host,
			      mappings->count ? mappings : NULL);
		assert(readings.count <= ARRAY_SIZE(readings.all) &&
		       (readings.count || readings.is_wild));
		for_each_reading(each, &readings)
			assert(*each->text &&
			       (each->is_guess || each->mapping ||
				!each->pointer));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	FILE *file = fdopen(dup(as_file(data, size)), "r");
	char *line = strndup((const char *)data, size);
	struct mappings mappings = { 0 };
	struct error error = { "" };
	uint64_t value = size;
	struct abi abi;

	if (!parse_pasted(strsep(&(char *){ line }, "\n"), &value, &error))
		assert(*error.text);
	if (!read_mappings(file, &mappings, &error))
		read_core(fileno(file), &abi, &mappings, &error);
	explain(value, &mappings);
	free_mappings(&mappings);
	free(line);
	fclose(file);
	return 0;
}
