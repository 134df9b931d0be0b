// SPDX-License-Identifier: MIT
#include <string.h>

#include "need-options.h"

#define MOST_OWN_OPTIONS 24

static const struct option *with_options(const struct option *own,
					 bool only_promises)
{
	static struct option options[NR_NEEDS + MOST_OWN_OPTIONS + 1];
	static struct need_text names[NR_NEEDS];
	size_t n = 0;

	for_each_need(id) {
		if (only_promises && need_table[id].role != NEED_IS_PROMISED)
			continue;
		names[id] = need_option(id);
		options[n++] =
			(struct option){ names[id].text + strlen("--"),
					 need_table[id].type == NEED_IS_FLAG ?
						 no_argument :
						 required_argument,
					 NULL, FIRST_LONG_OPTION + (int)id };
	}
	for (size_t i = 0; i < MOST_OWN_OPTIONS && (!i || own[i - 1].name); i++)
		options[n++] = own[i];
	return options;
}

const struct option *with_need_options(const struct option *own)
{
	return with_options(own, false);
}

const struct option *with_promise_options(const struct option *own)
{
	return with_options(own, true);
}

/* The words that its option takes, with @between them. */
static struct need_text list_words(enum need_id id, const char *between)
{
	struct need_text list = { "" };

	for (size_t value = need_table[id].least, used = 0;
	     value <= need_table[id].most && used < sizeof(list.text); value++)
		used += (size_t)snprintf(list.text + used,
					 sizeof(list.text) - used, "%s%s",
					 used ? between : "",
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
		die("%s takes %s, not '%s'", option.text,
		    list_words(id, " or ").text, optarg);
	}
	value = number_argument(option.text, need->least, need->most);
	if (need->type == NEED_IS_POWER_OF_TWO && value & (value - 1))
		die("%s takes a power of two, not %s", option.text, optarg);
	return value;
}

void take_need(struct given_needs *given, int option)
{
	enum need_id id = (enum need_id)(option - FIRST_LONG_OPTION);

	set_need(&given->needs, id, parse_value(id));
	given->mask |= 1U << id;
}

/* Bash completion reads the words from this. */
static void print_help_of(enum need_id id)
{
	enum need_type type = need_table[id].type;
	char usage[2 * sizeof(struct need_text)];

	snprintf(usage, sizeof(usage), "%s %s", need_option(id).text,
		 type == NEED_IS_WORD ? list_words(id, "|").text :
		 type == NEED_IS_FLAG ? "" :
					"N");
	printf("  %-24s%s\n", usage, need_table[id].help);
}

void print_needs_help(void)
{
	puts("NEEDS:");
	for_each_need(id)
		print_help_of(id);
}

void print_promises_help(void)
{
	puts("PROMISES:");
	for_each_need(id)
		if (need_table[id].role == NEED_IS_PROMISED)
			print_help_of(id);
}
