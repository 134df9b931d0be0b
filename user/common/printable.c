// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "printable.h"

struct printable printable(const char *text)
{
	struct printable out;
	char *to = out.text, *end = out.text + sizeof(out.text) - MB_LEN_MAX;

	while (*text && to < end) {
		mbstate_t state = { 0 };
		wchar_t wide;
		size_t size =
			mbrtowc(&wide, text, strnlen(text, MB_LEN_MAX), &state);

		if (size <= MB_LEN_MAX && iswprint((wint_t)wide)) {
			to = mempcpy(to, text, size);
			text += size;
		} else {
			to += snprintf(to, MB_LEN_MAX, "\\x%02x",
				       (unsigned char)*text++);
		}
	}
	*to = '\0';
	return out;
}

void copy_shortened(char *to, size_t size, const char *text, size_t length)
{
	const char *end = length < size ? "" : "...";

	if (*end)
		for (length = size - sizeof("...");
		     length && (text[length] & 0xc0) == 0x80;)
			length--;
	stpcpy(mempcpy(to, text, length), end);
}
