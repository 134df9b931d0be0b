// SPDX-License-Identifier: MIT
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "print.h"
#include "printable.h"
#include "progress.h"

__attribute__((format(printf, 1, 0))) static void print_line(const char *format,
							     va_list args)
{
	struct printable line;

	vsnprintf(line.text, sizeof(line.text), format, args);
	setlocale(LC_CTYPE, "");
	clear_progress();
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

void *allocate_or_die(size_t size)
{
	return or_out_of_memory(malloc(size));
}

char *copy_or_die(const char *text)
{
	return or_out_of_memory(strdup(text));
}

char *format_or_die(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	require_memory(length >= 0);
	return text;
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
