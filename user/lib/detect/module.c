// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "module.h"
#include "os.h"

bool ptrtag_module_read(struct ptrtag_facts *facts, enum fact_id id)
{
	const struct fact *fact = &ptrtag_fact_table[id];
	char path[64], line[FACT_TEXT_SIZE + 1];

	if (!fact->in_sysfs || !ptrtag_libc_has_started)
		return false;
	snprintf(path, sizeof(path), "/sys/kernel/ptrtag/%s", fact->name);
	return !ptrtag_os_read_line(path, line, sizeof(line)) &&
	       ptrtag_fact_parse(facts, id, line);
}

bool ptrtag_module_read_all(struct ptrtag_facts *facts)
{
	*facts = ptrtag_unknown_facts();
	if (!ptrtag_module_read(facts, FACT_arch))
		return false;
	for (enum fact_id id = FACT_arch + 1; id < NR_FACTS; id++)
		ptrtag_module_read(facts, id);
	return true;
}
