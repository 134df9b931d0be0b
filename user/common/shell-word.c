// SPDX-License-Identifier: MIT
#include <string.h>

#include "print.h"
#include "shell-word.h"

#define PLAIN \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:@_"

char *shell_word(const char *text)
{
	char *word, *end;

	if (*text && !text[strspn(text, PLAIN)])
		return copy_or_die(text);
	word = end =
		allocate_or_die(strlen(text) * strlen("'\\''") + sizeof("''"));
	*end++ = '\'';
	for (; *text; text++)
		end = *text == '\'' ? stpcpy(end, "'\\''") :
				      mempcpy(end, text, 1);
	stpcpy(end, "'");
	return word;
}
