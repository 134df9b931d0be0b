// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "values.h"

struct values *new_values(struct trial *trial, size_t item_size)
{
	struct values *values = trial_alloc(trial, 1, sizeof(*values));
	void *array = trial_alloc(trial, trial->items, item_size);

	if (!values || !array)
		return NULL;
	*values = (struct values){ array, trial->items };
	return values;
}

const char *form_name(int form)
{
	if (form == HIGH_BYTE_UNMASKED)
		return "high-byte-unmasked";
	return form == FAT ? "fat-pointer" : ptrtag_kind_name(form_kind(form));
}

bool form_can_run(struct trial *trial, int form, enum contents contents,
		  unsigned int nr_tags)
{
	struct ptrtag_needs needs = form_needs(form, contents);
	struct ptrtag_untagging untagging;
	struct ptrtag_verdict verdict;
	struct ptrtag_facts facts;

	if (form == FAT)
		return true;
	if (needs.hardware_untag &&
	    ptrtag_enable_untagging(needs.tag_bits, &untagging) &&
	    !untagging.ignored_mask) {
		trial_skip(trial, form_name(form), untagging.reason);
		return false;
	}

	while (nr_tags > BIT(needs.tag_bits))
		needs.tag_bits++;
	ptrtag_detect(&facts);
	if (!ptrtag_explain(&facts, &needs, form_kind(form), &verdict))
		return true;
	trial_skip(trial, form_name(form), verdict.reason);
	return false;
}

/* Boxes are taken in order from *@boxes, which is allocated when first needed. */
static ptrtag_word to_word(struct trial *trial, struct ptrtag_scheme s,
			   struct fat value, double **boxes)
{
	ptrtag_word w = { 0 };

	if (value.tag == FAT_INT)
		return ptrtag_pack_int_unchecked(s, value.integer);
	if (value.tag == FAT_DOUBLE) {
		if (ptrtag_pack_double(s, value.real, &w))
			return w;
		if (!*boxes && !trial->out_of_memory)
			*boxes = trial_alloc(trial, trial->items,
					     sizeof(**boxes));
		if (!*boxes)
			return w;
		**boxes = value.real;
		value = (struct fat){ .pointer = (*boxes)++ };
	}
	/* The scheme was found safe, so this would be a wrong "safe". */
	if (!ptrtag_pack(s, value.pointer, value.tag, &w))
		abort();
	return w;
}

void add_forms(struct trial *trial, const struct passes *passes,
	       const struct values *fat, unsigned int nr_tags, int last)
{
	trial_add(trial, form_name(FAT), passes->of[FAT], fat);
	for (int form = FAT + 1; form <= last; form++) {
		struct ptrtag_scheme s = form_scheme(form, passes->contents);
		struct values *words;
		double *boxes = NULL;

		if (!trial_wants(trial, form_name(form)) ||
		    !form_can_run(trial, form, passes->contents, nr_tags))
			continue;
		words = new_values(trial, sizeof(ptrtag_word));
		for (size_t i = 0; words && i < fat->items; i++)
			WORD_AT(*words, i) =
				to_word(trial, s, FAT_AT(*fat, i), &boxes);
		trial_add(trial, form_name(form), passes->of[form], words);
	}
}
