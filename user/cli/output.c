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

__attribute__((format(printf, 1, 0))) static void print_line(const char *format,
							     va_list args)
{
	struct printable line;

	vsnprintf(line.text, sizeof(line.text), format, args);
	setlocale(LC_CTYPE, "");
	fflush(stdout);
	fprintf(stderr, "ptrtag: %s\n", printable(line.text).text);
}

void warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_line(format, args);
	va_end(args);
}

void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_line(format, args);
	va_end(args);
	exit(EXIT_TROUBLE);
}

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
