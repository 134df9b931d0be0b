// SPDX-License-Identifier: MIT
#include <stdarg.h>

#include "printable.h"
#include "sentences.h"

void say(json_t *sentences, const char *format, ...)
{
	struct printable sentence;
	va_list args;

	va_start(args, format);
	vsnprintf(sentence.text, sizeof(sentence.text), format, args);
	va_end(args);
	json_add(sentences, json_text(sentence.text));
}

void print_sentences(FILE *out, json_t *sentences, const char *before)
{
	json_t *text;
	size_t i;

	json_array_foreach(sentences, i, text)
		fprintf(out, "%s%s\n", before,
			printable(json_string_value(text)).text);
	json_decref(sentences);
}
