// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdarg.h>

#include "assumptions.h"
#include "common/json.h"
#include "common/print.h"
#include "lib/bit-ranges.h"

static const char *const names[] = {
	[KEEPS_BITS] = "keeps",
	[MAX_ADDRESS_BITS] = "max_address_bits",
	[MIN_ADDRESS_BITS] = "min_address_bits",
	[RESERVES] = "reserves",
	[MAX_PAGE_SIZE] = "max_page_size",
	[WINDOW_BITS] = "window_bits",
	[MAX_ENTROPY] = "max_mmap_rnd_bits",
};

PRINTF_LIKE(1) static struct assumption_text text_of(const char *format, ...)
{
	struct assumption_text out;
	va_list args;

	va_start(args, format);
	vsnprintf(out.text, sizeof(out.text), format, args);
	va_end(args);
	return out;
}

struct assumption_text size_text(uint64_t bytes)
{
	static const char *const units[] = { "", "K", "M", "G", "T", "P", "E" };
	size_t unit = 0;

	for (; bytes && bytes % 1024 == 0; bytes /= 1024)
		unit++;
	return text_of("%" PRIu64 "%s", bytes, units[unit]);
}

static bool is_low_mask(uint64_t mask)
{
	return !(mask & (mask + 1));
}

static struct assumption_text describe_kept(uint64_t mask, bool sign_extended)
{
	const char *sign = sign_extended ? ", sign-extended" : "";

	if (is_low_mask(mask))
		return text_of("keeps %u bits of a pointer%s",
			       ptrtag_width_(mask), sign);
	return text_of("keeps bits %s of a pointer%s",
		       ptrtag_bit_ranges(mask).text, sign);
}

struct assumption_text describe_assumption(const struct assumption *assumption)
{
	const char *guess = assumption->is_guess ? "probably " : "";
	uint64_t value = assumption->value;

	switch (assumption->kind) {
	case KEEPS_BITS:
		return describe_kept(value, assumption->sign_extended);
	case MAX_ADDRESS_BITS:
		return text_of("%stakes addresses of at most %" PRIu64 " bits",
			       guess, value);
	case MIN_ADDRESS_BITS:
		return text_of("%sneeds %" PRIu64 " address bits", guess,
			       value);
	case RESERVES:
		return text_of("reserves %s in one range",
			       size_text(value).text);
	case MAX_PAGE_SIZE:
		return text_of("%sneeds pages of at most %s", guess,
			       size_text(value).text);
	case WINDOW_BITS:
		return value ? text_of("expects a default window of %" PRIu64
				       " bits",
				       value) :
			       text_of("knows few address layouts");
	default:
		return text_of("may not start above %" PRIu64
			       " bits of address randomisation",
			       value);
	}
}

struct assumption_text assumption_to_option(const struct assumption *assumption)
{
	uint64_t value = assumption->value;

	switch (assumption->kind) {
	case KEEPS_BITS:
		return is_low_mask(value) ?
			       text_of("--pointer-bits %u%s",
				       ptrtag_width_(value),
				       assumption->sign_extended ?
					       " --sign-extended" :
					       "") :
			       text_of("--keeps 0x%016" PRIx64 "%s", value,
				       assumption->sign_extended ?
					       " --sign-extended" :
					       "");
	case MIN_ADDRESS_BITS:
		return text_of("--min-address-bits %" PRIu64, value);
	case RESERVES:
		return text_of("--reserves %s", size_text(value).text);
	default:
		return text_of("--max-page-size %s", size_text(value).text);
	}
}

json_t *assumption_to_json(const struct assumption *assumption)
{
	bool is_mask = assumption->kind == KEEPS_BITS;
	json_t *json = json_pack(
		"{ss so}", "assumption", names[assumption->kind], "value",
		is_mask ? json_mask(assumption->value) :
			  json_integer((json_int_t)assumption->value));

	require_memory(json);
	if (is_mask)
		json_put(json, "sign_extended",
			 json_boolean(assumption->sign_extended));
	if (assumption->who) {
		json_put(json, "source", json_string(assumption->who));
		json_put(json, "is_guess", json_boolean(assumption->is_guess));
	}
	return json;
}
