/* SPDX-License-Identifier: MIT */
/* The table of facts, for code that treats them all alike. */
#ifndef PTRTAG_LIB_FACTS_H
#define PTRTAG_LIB_FACTS_H

#include "util.h"

enum fact_id {
#define PTRTAG_FACT(name, ...) FACT_##name,
#include "../../kmod/fact-table.h"
	NR_FACTS
};

/* The facts that a report has are the first so many. */
enum {
#define PTRTAG_FACT(name, ...) HOST_FACT_##name,
#define PTRTAG_PROCESS_FACT(...)
#include "../../kmod/fact-table.h"
	HOST_FACTS_END
};
#define NR_HOST_FACTS ((enum fact_id)HOST_FACTS_END)

#define for_each_host_fact(id) \
	for (enum fact_id id = 0; id < NR_HOST_FACTS; id++)

enum fact_type {
	TYPE_text,
	TYPE_number,
	TYPE_state,
	TYPE_mask,
	TYPE_bytes, /* a number, or "unlimited" */
	TYPE_flag /* "true" or "false", kept as active or absent */
};

struct fact {
	const char *name;
	const char *meaning;
	enum fact_type type;
	bool in_sysfs;
	size_t offset, size;
};

/* Facts, and how each known one was learnt. */
struct sourced_facts {
	struct ptrtag_facts facts;
	const char *sources[NR_FACTS];
};

#define LEARN(found, name, value, source) \
	((found)->facts.name = (value),   \
	 (found)->sources[FACT_##name] = (source))

#define FACT_TEXT_SIZE sizeof(((struct ptrtag_facts *)0)->arch)

extern const struct fact ptrtag_fact_table[NR_FACTS];

bool ptrtag_fact_known(const struct ptrtag_facts *facts, enum fact_id id);

/* The value of any fact but a text. */
uint64_t ptrtag_fact_value(const struct ptrtag_facts *facts, enum fact_id id);

void ptrtag_fact_copy(struct ptrtag_facts *to, const struct ptrtag_facts *from,
		      enum fact_id id);

/* Writes the fact as sysfs spells it, and returns @text. */
const char *ptrtag_fact_format(const struct ptrtag_facts *facts,
			       enum fact_id id, char text[FACT_TEXT_SIZE]);

/* The reverse. Returns false, and changes nothing, if @text is no value. */
bool ptrtag_fact_parse(struct ptrtag_facts *facts, enum fact_id id,
		       const char *text);

#endif
