/* SPDX-License-Identifier: MIT */
/*
 * An array of values in each representation, so that a workload is written
 * once and compiled for every scheme and for fat pointers.
 */
#ifndef PTRTAG_BENCH_VALUES_H
#define PTRTAG_BENCH_VALUES_H

#include "trial.h"

/* A scheme's kind, or one of these. */
enum {
	FAT = PTRTAG_NO_SCHEME,
	HIGH_BYTE_UNMASKED = PTRTAG_LAST_KIND + 1,
	NR_FORMS
};

/* What the words must hold: 8 tags (4 in self-tag), or 4 tags and numbers. */
enum contents {
	POINTERS,
	NUMBERS
};

/* Tags that only a fat value has. */
enum {
	FAT_INT = 100,
	FAT_DOUBLE
};

struct fat {
	uintptr_t tag;
	union {
		const void *pointer;
		intptr_t integer;
		double real;
	};
};

struct values {
	void *array; /* of struct fat, or of ptrtag_word */
	size_t items;
};

PTRTAG_BODY enum ptrtag_kind form_kind(int form)
{
	return form == HIGH_BYTE_UNMASKED ? PTRTAG_HIGH_BYTE :
					    (enum ptrtag_kind)form;
}

PTRTAG_BODY struct ptrtag_needs form_needs(int form, enum contents contents)
{
	return (struct ptrtag_needs){
		.tag_bits = contents == NUMBERS || form == PTRTAG_SELF_TAG ? 2 :
									     3,
		.align = 8,
		.int_bits = contents == NUMBERS ? 31 : 0,
		.hardware_untag = form == PTRTAG_HW_TAG ||
				  form == HIGH_BYTE_UNMASKED,
	};
}

/* Its kind is FAT for fat pointers. */
PTRTAG_BODY struct ptrtag_scheme form_scheme(int form, enum contents contents)
{
	const struct ptrtag_needs needs = form_needs(form, contents);

	return ptrtag_layout(form_kind(form), &needs);
}

#define FAT_AT(values, i) (((struct fat *)(values).array)[i])
#define WORD_AT(values, i) (((ptrtag_word *)(values).array)[i])

PTRTAG_BODY uintptr_t tag_at(struct ptrtag_scheme s, struct values v, size_t i)
{
	return s.kind == FAT ? FAT_AT(v, i).tag : ptrtag_tag(s, WORD_AT(v, i));
}

PTRTAG_BODY bool has_tag_at(struct ptrtag_scheme s, struct values v, size_t i,
			    uintptr_t tag)
{
	return s.kind == FAT ? FAT_AT(v, i).tag == tag :
			       ptrtag_has_tag(s, WORD_AT(v, i), tag);
}

/* The address to load from, whatever the tag. */
PTRTAG_BODY const void *object_at(struct ptrtag_scheme s, struct values v,
				  size_t i)
{
	// NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): it loses sight of the kind
	return s.kind == FAT ? FAT_AT(v, i).pointer :
			       ptrtag_deref(s, WORD_AT(v, i));
}

PTRTAG_BODY const void *object_as(struct ptrtag_scheme s, struct values v,
				  size_t i, uintptr_t tag)
{
	if (s.kind == FAT || s.hardware_untag)
		return object_at(s, v, i);
	return ptrtag_ptr_as(s, WORD_AT(v, i), tag);
}

/* A workload's pass for each form. */
struct passes {
	enum contents contents;
	pass_fn *of[NR_FORMS];
};

/* clang-format off */
#define FOR_EACH_SCHEME_FORM(each, ...)                                        \
	each(PTRTAG_LOW_BITS, __VA_ARGS__) each(PTRTAG_LOW_BYTE, __VA_ARGS__)  \
	each(PTRTAG_HIGH_BYTE, __VA_ARGS__) each(PTRTAG_HIGH_BITS, __VA_ARGS__)\
	each(PTRTAG_MID_BITS, __VA_ARGS__) each(PTRTAG_HW_TAG, __VA_ARGS__)    \
	each(PTRTAG_NAN_BOX, __VA_ARGS__) each(PTRTAG_SELF_TAG, __VA_ARGS__)   \
	each(HIGH_BYTE_UNMASKED, __VA_ARGS__)
#define FOR_EACH_FORM(each, ...)                                               \
	each(FAT, __VA_ARGS__) FOR_EACH_SCHEME_FORM(each, __VA_ARGS__)

#define DEFINE_PASS(form, name, contents, call)                                \
	static uint64_t name##_##form(const void *input)                       \
	{                                                                      \
		const struct ptrtag_scheme s = form_scheme(form, contents);    \
		const struct values v = *(const struct values *)input;         \
									       \
		return call;                                                   \
	}
#define LIST_PASS(form, name) [form] = name##_##form,

/* Defines struct passes @name. @call may use the scheme s and the values v. */
#define DEFINE_PASSES(name, contents, call)                                    \
	FOR_EACH_FORM(DEFINE_PASS, name, contents, call)                       \
	static const struct passes name = {                                    \
		contents, { FOR_EACH_FORM(LIST_PASS, name) }                   \
	}
/* clang-format on */

/* Returns NULL, as trial_alloc() does, if memory ran out. */
struct values *new_values(struct trial *trial, size_t item_size);

/*
 * Whether @form is safe here for @nr_tags tags. If not, it is added to the
 * trial as skipped, with the reason.
 */
bool form_can_run(struct trial *trial, int form, enum contents contents,
		  unsigned int nr_tags);

const char *form_name(int form);

/*
 * Adds a variant on @fat itself, and one on a copy for each scheme up to the
 * form @last. A double that a scheme cannot hold is boxed, with the tag 0.
 */
void add_forms(struct trial *trial, const struct passes *passes,
	       const struct values *fat, unsigned int nr_tags, int last);

#endif
