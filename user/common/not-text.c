// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "lib/util.h"
#include "not-text.h"

#define COMPRESSED(by) "compressed with " by "; unpack it first"

const char *why_not_text(const char *start, size_t length)
{
	static const struct {
		size_t offset;
		const char *magic, *why;
	} kinds[] = {
		{ 0, "\x1f\x8b", COMPRESSED("gzip") },
		{ 0, "\3757zXZ", COMPRESSED("xz") },
		{ 0, "\x28\xb5\x2f\xfd", COMPRESSED("zstd") },
		{ 4, "1AY&SY", COMPRESSED("bzip2") },
		{ 0, "PK\3\4", "a zip archive; unpack it first" },
		{ 257, "ustar", "a tar archive; unpack it first" },
		{ 0, "\xff\xfe", NOT_UTF8 },
		{ 0, "\xfe\xff", NOT_UTF8 },
	};

	for_each(kind, kinds)
		if (length >= kind->offset + strlen(kind->magic) &&
		    !memcmp(start + kind->offset, kind->magic,
			    strlen(kind->magic)))
			return kind->why;
	return memchr(start, 0, MIN(length, 16)) ?
		       "binary data or UTF-16, not UTF-8 text" :
		       NULL;
}
