// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "json.h"
#include "print.h"
#include "printable.h"

static void dump_json(FILE *out, json_t *json, size_t flags)
{
	/* Escaped, so that no name can carry a control code to a terminal. */
	char *text = json_dumps(json, flags | JSON_ENSURE_ASCII |
					      JSON_REAL_PRECISION(12));

	require_memory(text);
	fprintf(out, "%s\n", text);
	free(text);
	json_decref(json);
}

void print_json_line(FILE *out, json_t *json)
{
	dump_json(out, json, 0);
}

void print_json_to(FILE *out, json_t *json)
{
	dump_json(out, json,
		  out == stdout && isatty(STDOUT_FILENO) ? JSON_INDENT(2) : 0);
}

void print_json(json_t *json)
{
	print_json_to(stdout, json);
}

json_t *json_count_or_null(int count)
{
	return count < 0 ? json_null() : json_integer(count);
}

json_t *json_scheme(enum ptrtag_kind kind)
{
	return kind ? json_string(ptrtag_kind_name(kind)) : json_null();
}

json_t *json_mask(uint64_t mask)
{
	return json_sprintf("0x%016" PRIx64, mask);
}

void json_add(json_t *array, json_t *value)
{
	require_memory(!json_array_append_new(array, value));
}

void json_put(json_t *object, const char *key, json_t *value)
{
	require_memory(!json_object_set_new(object, key, value));
}

json_t *json_text(const char *text)
{
	return json_string(text) ?: json_string(printable(text).text);
}

json_t *json_text_or_null(const char *text)
{
	return *text ? json_text(text) : json_null();
}
