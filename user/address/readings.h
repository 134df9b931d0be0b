/* SPDX-License-Identifier: MIT */
/* What a word from a crash could be, on one host. */
#ifndef PTRTAG_ADDRESS_READINGS_H
#define PTRTAG_ADDRESS_READINGS_H

#include <jansson.h>

#include "program/mappings.h"

/* identifier, name in the output, whether it is to do with a pointer's spare bits */
/* clang-format off */
#define EACH_READING(each)                         \
	each(NULL_POINTER, "null", false)          \
	each(ERROR_CODE, "error_code", false)      \
	each(ADDRESS, "address", false)            \
	each(KERNEL_ADDRESS, "kernel", false)      \
	each(HEAP_TAG, "heap_tag", true)           \
	each(LOST_TOP_BYTE, "lost_top_byte", true) \
	each(SIGNATURE, "signature", true)         \
	each(OWN_TAG, "own_tag", true)             \
	each(CUT, "cut", true)                     \
	each(SIGN_EXTENDED, "sign_extended", true) \
	each(SHIFTED, "shifted", true)             \
	each(NAN_BOX, "nan_box", true)             \
	each(DATA, "data", false)
/* clang-format on */

enum reading_kind {
#define READING_ID(id, ...) READING_##id,
	EACH_READING(READING_ID) NR_READING_KINDS
};

struct reading {
	enum reading_kind kind;
	bool is_guess;
	uint64_t pointer; /* that was meant; 0 if that is not known */
	const struct mapping *mapping; /* where that is; or NULL */
	char text[512]; /* it follows "The value is" */
};

/* The likeliest first. */
struct readings {
	struct reading all[NR_READING_KINDS + 1];
	size_t count;
	bool is_wild; /* no reading makes an address of it */
};

#define for_each_reading(each, readings)                   \
	for (const struct reading *each = (readings)->all; \
	     each < (readings)->all + (readings)->count; each++)

/* With @mappings, which may be NULL, a reading must lead into one of them. */
void find_readings(struct readings *readings, uint64_t value,
		   const struct ptrtag_facts *host,
		   const struct mappings *mappings);

const char *reading_name(enum reading_kind kind);
bool is_about_tagging(const struct reading *reading);
json_t *readings_to_json(const struct readings *readings);

/* Masks. Those of unknown facts are as wide as they could be. */
struct bit_owners {
	uint64_t window, address, signature, heap_tag, ignored;
};

struct bit_owners find_bit_owners(const struct ptrtag_facts *host);

#endif
