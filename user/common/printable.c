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
