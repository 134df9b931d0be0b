// SPDX-License-Identifier: MIT
/* The scans that take a set, for a CPU without a vector path. */
#include "path.h"

/* Compiles the loop for each element size, and without the tests that a scheme does not need. */
#define FOR_SIZE(loop, s, ...)                        \
	(size == 4 ? loop(s, words, 4, __VA_ARGS__) : \
		     loop(s, words, sizeof(uintptr_t), __VA_ARGS__))
#define EACH_WORD(loop, ...)                                       \
	(has_only_low_tag(reader) ?                                \
		 FOR_SIZE(loop, low_tag_of(reader), __VA_ARGS__) : \
		 FOR_SIZE(loop, scheme_of(reader), __VA_ARGS__))

static bool has_only_low_tag(const struct ptrtag_reader_ *reader)
{
	return !reader->ptr_test && !reader->tag_shift && !reader->ptr_shift &&
	       reader->tag_mask <= UINT8_MAX;
}

PTRTAG_HELPER_ struct ptrtag_scheme
low_tag_of(const struct ptrtag_reader_ *reader)
{
	return (struct ptrtag_scheme){ .kept = reader->kept,
				       .tag_mask = (uint8_t)reader->tag_mask };
}

static size_t count_words(const struct ptrtag_reader_ *reader,
			  const void *words, size_t size, size_t n,
			  const struct ptrtag_tagset *set)
{
	return EACH_WORD(ptrtag_count_each_, n, set);
}

static size_t filter_words(const struct ptrtag_reader_ *reader,
			   const void *words, size_t size, size_t n,
			   const struct ptrtag_tagset *set, void *out)
{
	return EACH_WORD(ptrtag_filter_each_, n, set, out);
}

static uint64_t sum_field_of_words(const struct ptrtag_reader_ *reader,
				   const void *words, size_t size, size_t n,
				   const struct ptrtag_tagset *set,
				   uintptr_t base, unsigned int shift)
{
	return EACH_WORD(ptrtag_sum_field_each_, n, set, base, shift);
}

const struct scan_path ptrtag_portable_path = { .name = "portable",
						.count = count_words,
						.filter = filter_words,
						.sum_field =
							sum_field_of_words };
