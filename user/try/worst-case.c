// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/messages.h"
#include "common/print.h"
#include "worst-case.h"

struct worst_case find_worst_case(const struct ptrtag_facts *host,
				  const struct ptrtag_facts *ordinary)
{
	struct worst_case worst = { 0 };

	if (host->user_bits_default &&
	    host->user_bits_max > host->user_bits_default)
		worst.above_bits = host->user_bits_default;
	if (host->user_bits_default < ordinary->user_bits_default)
		worst.only_bits = host->user_bits_default;
	if (host->page_size != ordinary->page_size)
		worst.page_size = host->page_size;
	if (host->mte >= PTRTAG_AVAILABLE)
		worst.heap = CHECKED_HEAP;
	else if (host->heap_tags_in_use == TOP_BYTE)
		worst.heap = TOP_BYTE_HEAP;
	return worst;
}

struct worst_case_text describe_worst_case(const struct worst_case *worst)
{
	static const char *const heaps[] = {
		[CHECKED_HEAP] = "a tagged and checked heap",
		[TOP_BYTE_HEAP] = "a heap with a tag in the top byte"
	};
	static const char and[] = " and ";
	char text[sizeof(struct worst_case_text)] = "", *end = text;
	struct worst_case_text out = { "" };

	if (worst->above_bits)
		end += sprintf(end, "%saddresses above %u bits", and,
			       worst->above_bits);
	if (worst->page_size)
		end += sprintf(end, "%s%uK pages", and,
			       worst->page_size / 1024);
	if (worst->heap)
		end += sprintf(end, "%s%s", and, heaps[worst->heap]);
	if (worst->only_bits)
		end += sprintf(end, "%sonly %u address bits", and,
			       worst->only_bits);
	if (end > text)
		stpcpy(out.text, text + strlen(and));
	return out;
}

char **variables_for(enum heap heap)
{
	/* Both are lists with colons. The value 3 tags the heap, and checks each access at once. */
	static const char *const additions[][2] = {
		[CHECKED_HEAP] = { "GLIBC_TUNABLES", "glibc.mem.tagging=3" },
		[TOP_BYTE_HEAP] = { "LD_PRELOAD", TAGGED_HEAP },
	};
	const char *name = additions[heap][0],
		   *before = name ? getenv(name) : NULL;
	size_t count = 0;
	char **variables;

	while (environ[count])
		count++;
	variables = or_out_of_memory(calloc(count + 2, sizeof(*variables)));
	count = 0;
	for (char **each = environ; *each; each++)
		if (!before || *each + strlen(name) + 1 != before)
			variables[count++] = copy_or_die(*each);
	if (name)
		variables[count] =
			format_or_die("%s=%s%s%s", name, before ?: "",
				      before ? ":" : "", additions[heap][1]);
	return variables;
}

void free_variables(char **variables)
{
	for (char **each = variables; *each; each++)
		free(*each);
	free(variables);
}
