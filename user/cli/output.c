// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "report/printable.h"

void die(const char *format, ...)
{
	struct printable line;
	va_list args;

	va_start(args, format);
	vsnprintf(line.text, sizeof(line.text), format, args);
	va_end(args);
	setlocale(LC_CTYPE, "");
	fflush(stdout);
	fprintf(stderr, "ptrtag: %s\n", printable(line.text).text);
	exit(EXIT_TROUBLE);
}

void print_json(json_t *json)
{
	/* Escaped, so that no name can carry a control code to a terminal. */
	size_t flags = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(8) |
		       (isatty(STDOUT_FILENO) ? JSON_INDENT(2) : 0);
	char *text = json_dumps(json, flags);

	require_memory(text);
	puts(text);
	free(text);
	json_decref(json);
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

void flush_output(void)
{
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
}

void finish(int status)
{
	flush_output();
	exit(status);
}
