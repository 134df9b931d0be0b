// SPDX-License-Identifier: MIT
/* The header's inline operations as real symbols, for other languages. */
#define PTRTAG_INLINE PTRTAG_API __attribute__((flatten))
/* Those callers cannot say how large their structs are, so they never grow. */
#define PTRTAG_EXPORTING_
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#include <ptrtag.h>

_Static_assert(
	sizeof(size_t) != 8 || (sizeof(struct ptrtag_needs) == 48 &&
				sizeof(struct ptrtag_facts) == 104),
	"a struct has grown: hide its new member behind PTRTAG_EXPORTING_");
