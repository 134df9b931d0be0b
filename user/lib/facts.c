// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "facts.h"

#define ROW(name, type, meaning, in_sysfs)     \
	{ #name,                               \
	  meaning,                             \
	  TYPE_##type,                         \
	  in_sysfs,                            \
	  offsetof(struct ptrtag_facts, name), \
	  sizeof(((struct ptrtag_facts *)0)->name) },

const struct fact ptrtag_fact_table[NR_FACTS] = {
#define PTRTAG_SYSFS_FACT(...) ROW(__VA_ARGS__, true)
#define PTRTAG_FACT(...) ROW(__VA_ARGS__, false)
#include "../../kmod/fact-table.h"
};

static const char *const state_words[] = {
#define PTRTAG_STATE(id, word) [id] = (word),
#include "../../kmod/fact-table.h"
};

_Static_assert(sizeof(enum ptrtag_state) == sizeof(unsigned int),
	       "states and numbers are stored alike");

static const char *const
	flag_words[] = { [PTRTAG_ABSENT] = "false", [PTRTAG_ACTIVE] = "true" };

#define UNLIMITED "unlimited"

static void *field(const struct ptrtag_facts *facts, enum fact_id id)
{
	return (char *)facts + ptrtag_fact_table[id].offset;
}

const char *ptrtag_state_name(enum ptrtag_state state)
{
	if ((size_t)state >= ARRAY_SIZE(state_words))
		state = PTRTAG_UNKNOWN;
	return state_words[state];
}

uint64_t ptrtag_fact_value(const struct ptrtag_facts *facts, enum fact_id id)
{
	if (ptrtag_fact_table[id].size == sizeof(uint64_t))
		return *(uint64_t *)field(facts, id);
	return *(unsigned int *)field(facts, id);
}

bool ptrtag_fact_known(const struct ptrtag_facts *facts, enum fact_id id)
{
	switch (ptrtag_fact_table[id].type) {
	case TYPE_text:
		return *(char *)field(facts, id);
	case TYPE_mask:
		return ptrtag_fact_value(facts, id) != PTRTAG_MASK_UNKNOWN;
	default:
		return ptrtag_fact_value(facts, id);
	}
}

void ptrtag_fact_copy(struct ptrtag_facts *to, const struct ptrtag_facts *from,
		      enum fact_id id)
{
	memcpy(field(to, id), field(from, id), ptrtag_fact_table[id].size);
}

const char *ptrtag_fact_format(const struct ptrtag_facts *facts,
			       enum fact_id id, char text[FACT_TEXT_SIZE])
{
	enum fact_type type = ptrtag_fact_table[id].type;
	uint64_t value = ptrtag_fact_value(facts, id);

	if (!ptrtag_fact_known(facts, id))
		snprintf(text, FACT_TEXT_SIZE, "%s",
			 state_words[PTRTAG_UNKNOWN]);
	else if (type == TYPE_text)
		snprintf(text, FACT_TEXT_SIZE, "%s", (char *)field(facts, id));
	else if (type == TYPE_state)
		snprintf(text, FACT_TEXT_SIZE, "%s",
			 ptrtag_state_name((enum ptrtag_state)value));
	else if (type == TYPE_flag)
		snprintf(text, FACT_TEXT_SIZE, "%s",
			 flag_words[value == PTRTAG_ACTIVE ? PTRTAG_ACTIVE :
							     PTRTAG_ABSENT]);
	else if (type == TYPE_bytes && value == PTRTAG_UNLIMITED)
		snprintf(text, FACT_TEXT_SIZE, UNLIMITED);
	else if (type == TYPE_mask)
		snprintf(text, FACT_TEXT_SIZE, "0x%0*" PRIx64, value ? 16 : 1,
			 value);
	else
		snprintf(text, FACT_TEXT_SIZE, "%" PRIu64, value);
	return text;
}

/* strtoull() alone would also take spaces, signs and too many digits. */
static bool all_digits(const char *text, const char *digits, size_t most)
{
	size_t length = strspn(text, digits);

	return length && length <= most && !text[length];
}

static bool parse_state(const char *text, const char *const *words,
			unsigned int *state)
{
	for (unsigned int i = 0; i <= PTRTAG_ACTIVE; i++) {
		if (words[i] && !strcmp(text, words[i])) {
			*state = i;
			return true;
		}
	}
	return false;
}

bool ptrtag_fact_parse(struct ptrtag_facts *facts, enum fact_id id,
		       const char *text)
{
	void *value = field(facts, id);

	if (!strcmp(text, state_words[PTRTAG_UNKNOWN])) {
		struct ptrtag_facts unknown = ptrtag_unknown_facts();

		ptrtag_fact_copy(facts, &unknown, id);
		return true;
	}

	switch (ptrtag_fact_table[id].type) {
	case TYPE_text:
		if (!*text || strlen(text) >= FACT_TEXT_SIZE)
			return false;
		strncpy(value, text, FACT_TEXT_SIZE);
		return true;
	case TYPE_number:
		if (!all_digits(text, "0123456789", 9) || *text == '0')
			return false;
		*(unsigned int *)value = (unsigned int)strtoul(text, NULL, 10);
		return true;
	case TYPE_mask:
		if (strncasecmp(text, "0x", 2) != 0 ||
		    !all_digits(text + 2, "0123456789abcdefABCDEF", 16))
			return false;
		*(uint64_t *)value = strtoull(text, NULL, 16);
		return true;
	case TYPE_state:
		return parse_state(text, state_words, value);
	case TYPE_flag:
		return parse_state(text, flag_words, value);
	case TYPE_bytes:
		if (!strcmp(text, UNLIMITED))
			*(uint64_t *)value = PTRTAG_UNLIMITED;
		else if (all_digits(text, "0123456789", 18) && *text != '0')
			*(uint64_t *)value = strtoull(text, NULL, 10);
		else
			return false;
		return true;
	}
	return false;
}
