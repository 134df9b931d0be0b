// SPDX-License-Identifier: MIT
#include "archive.h"

#define NOT_OPENED(what) what ", which is not opened; unpack it first"

enum packing find_packing(const char *head, size_t size, const char **why)
{
	static const struct {
		size_t offset;
		const char *magic, *why_not;
	} kinds[] = {
		{ 257, "ustar", NULL },
		{ 0, "PK\3\4", NULL }, /* zip, jar, aar, apk, whl, conda */
		{ 4, "PK\3\4", NULL }, /* jmod */
		{ 0, "!<arch>\ndebian-binary", NULL },
		{ 0, "\xed\xab\xee\xdb", NULL }, /* rpm */
		{ 0, "07070", NULL }, /* cpio */
		{ 0, "\x1f\x8b\x08", NULL }, /* gzip */
		{ 0, "\3757zXZ", NULL },
		{ 0, "\x28\xb5\x2f\xfd", NULL }, /* zstd */
		{ 4, "1AY&SY", NULL }, /* bzip2 */
		{ 0, "\x04\x22\x4d\x18", NULL }, /* lz4 */
		{ 0, "hsqs", NOT_OPENED("a SquashFS image") },
		{ 0, "7z\xbc\xaf\x27\x1c", NOT_OPENED("a 7-Zip archive") },
		{ 0, "Rar!\x1a\x07", NOT_OPENED("a RAR archive") },
	};

	for_each(kind, kinds)
		if (size >= kind->offset + strlen(kind->magic) &&
		    !memcmp(head + kind->offset, kind->magic,
			    strlen(kind->magic))) {
			*why = kind->why_not;
			return *why ? PACKED_OTHERWISE : PACKED;
		}
	return NOT_PACKED;
}
