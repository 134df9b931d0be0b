// SPDX-License-Identifier: MIT
#include <string.h>

#include "common/json.h"
#include "needs.h"

#define ROW(member, type, role, least, most, limit_of_advice, words, help) \
	{ #member, NEED_IS_##type,  NEED_IS_##role, least,                 \
	  most,	   limit_of_advice, words },
#define GET(member, ...)    \
	case NEED_##member: \
		return needs->member;
#define SET(member, ...)                                          \
	case NEED_##member:                                       \
		needs->member = (__typeof__(needs->member))value; \
		break;

const struct need need_table[NR_NEEDS] = { PTRTAG_EACH_NEED_(ROW) };

size_t need_value(const struct ptrtag_needs *needs, enum need_id id)
{
	switch (id) {
		PTRTAG_EACH_NEED_(GET)
	default:
		return 0;
	}
}

void set_need(struct ptrtag_needs *needs, enum need_id id, size_t value)
{
	if (need_table[id].type == NEED_IS_FLAG)
		value = !!value;
	switch (id) {
		PTRTAG_EACH_NEED_(SET)
	default:
		break;
	}
}

bool needs_ask_something(const struct ptrtag_needs *needs)
{
	for_each_need(id)
		if (need_table[id].role == NEED_IS_ASKED &&
		    need_value(needs, id))
			return true;
	return false;
}

struct need_text need_option(enum need_id id)
{
	struct need_text option;

	snprintf(option.text, sizeof(option.text), "--%s", need_table[id].name);
	for (char *c = option.text; (c = strchr(c, '_'));)
		*c = '-';
	return option;
}

struct need_text need_word(enum need_id id, size_t value)
{
	const char *words = need_table[id].words;
	struct need_text word;

	while (value--)
		words += strcspn(words, "|") + 1;
	snprintf(word.text, sizeof(word.text), "%.*s", (int)strcspn(words, "|"),
		 words);
	return word;
}

/* An alignment of 0 means 1, and is shown so. */
static size_t shown_value(const struct ptrtag_needs *needs, enum need_id id)
{
	return need_value(needs, id) ?:
		       need_table[id].type == NEED_IS_POWER_OF_TWO;
}

/* With @shows_defaults, the tag bits and the alignment are there even if they are zero. */
static struct needs_text to_options(const struct ptrtag_needs *needs,
				    bool shows_defaults)
{
	struct needs_text out = { "" };
	char *end = out.text;

	for_each_need(id) {
		size_t value = shown_value(needs, id);

		if (shows_defaults ? !value && id != NEED_tag_bits :
				     !need_value(needs, id))
			continue;
		end = stpcpy(stpcpy(end, end > out.text ? " " : ""),
			     need_option(id).text);
		if (need_table[id].type == NEED_IS_WORD)
			end += sprintf(end, " %s", need_word(id, value).text);
		else if (need_table[id].type != NEED_IS_FLAG)
			end += sprintf(end, " %zu", value);
	}
	return out;
}

struct needs_text needs_to_options(const struct ptrtag_needs *needs)
{
	return to_options(needs, true);
}

struct ptrtag_needs promises_in(const struct ptrtag_needs *needs)
{
	struct ptrtag_needs promises = { 0 };

	for_each_need(id)
		if (need_table[id].role == NEED_IS_PROMISED)
			set_need(&promises, id, need_value(needs, id));
	return promises;
}

struct needs_text promises_to_options(const struct ptrtag_needs *needs)
{
	const struct ptrtag_needs promises = promises_in(needs);

	return to_options(&promises, false);
}

static json_t *need_to_json(enum need_id id, size_t value)
{
	if (need_table[id].type == NEED_IS_WORD)
		return json_string(need_word(id, value).text);
	return need_table[id].type == NEED_IS_FLAG ?
		       json_boolean(value) :
		       json_integer((json_int_t)value);
}

json_t *needs_to_json(const struct ptrtag_needs *needs)
{
	json_t *json = json_object();

	for_each_need(id)
		json_put(json, need_table[id].name,
			 need_to_json(id, shown_value(needs, id)));
	return json;
}
