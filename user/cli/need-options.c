// SPDX-License-Identifier: MIT
#include <string.h>

#include "need-options.h"

/* The words that its option takes. */
static struct need_text list_words(enum need_id id)
{
	struct need_text list = { "" };

	for (size_t value = need_table[id].least, used = 0;
	     value <= need_table[id].most && used < sizeof(list.text); value++)
		used += (size_t)snprintf(list.text + used,
					 sizeof(list.text) - used, "%s%s",
					 used ? " or " : "",
					 need_word(id, value).text);
	return list;
}

static size_t parse_value(enum need_id id)
{
	const struct need *need = &need_table[id];
	const struct need_text option = need_option(id);
	size_t value;

	if (need->type == NEED_IS_FLAG)
		return true;
	if (need->type == NEED_IS_WORD) {
		for (value = need->least; value <= need->most; value++)
			if (!strcmp(optarg, need_word(id, value).text))
				return value;
		die("%s takes %s, not '%s'", option.text, list_words(id).text,
		    optarg);
	}
	value = number_argument(option.text, need->least, need->most);
	if (need->type == NEED_IS_POWER_OF_TWO && value & (value - 1))
		die("%s takes a power of two, not %s", option.text, optarg);
	return value;
}

void take_need(struct given_needs *given, int option)
{
	enum need_id id = 0;

	while (strcmp(need_option(id).text + strlen("--"),
		      option_name(option)) != 0)
		id++;
	set_need(&given->needs, id, parse_value(id));
	given->mask |= 1U << id;
}
