// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "draw.h"
#include "lib/bit-ranges.h"
#include "lib/util.h"

#define LABEL "  %-7s"

static void paint(struct word_picture *picture, struct ptrtag_scheme s,
		  uint64_t mask, char letter)
{
	for (unsigned int bit = 0; bit < s.word_bits; bit++)
		if (mask & BIT(bit))
			picture->bits[s.word_bits - 1 - bit] = letter;
}

static struct word_picture marked(struct ptrtag_scheme s, uint64_t mark)
{
	struct word_picture picture = { "" };

	paint(&picture, s, UINT64_MAX, '0');
	paint(&picture, s, mark, '1');
	return picture;
}

static uint64_t in_word(struct ptrtag_scheme s, uint64_t pointer_bits)
{
	return s.ptr_shift < 0 ? pointer_bits >> -s.ptr_shift :
				 pointer_bits << s.ptr_shift;
}

static uint64_t tag_field(struct ptrtag_scheme s)
{
	return ptrtag_low_mask_(s.tag_bits) << s.tag_shift;
}

struct word_picture picture_of_pointer(struct ptrtag_scheme s,
				       uint64_t may_be_set)
{
	struct word_picture picture = marked(s, s.ptr_mark);

	paint(&picture, s, in_word(s, s.kept), '.');
	paint(&picture, s, in_word(s, s.kept & may_be_set), 'p');
	paint(&picture, s, tag_field(s), 't');
	return picture;
}

static void draw_row(const char *label, struct word_picture picture)
{
	printf(LABEL, label);
	for (const char *byte = picture.bits; *byte; byte += 8)
		printf(" %.8s", byte);
	putchar('\n');
}

static bool holds_doubles(struct ptrtag_scheme s)
{
	ptrtag_word w;

	return ptrtag_pack_double(s, 1, &w);
}

static void draw_numbers(struct ptrtag_scheme s)
{
	struct word_picture picture;

	if (s.int_bits) {
		picture = marked(s, s.int_mark);
		paint(&picture, s, ptrtag_low_mask_(s.int_bits) << s.int_shift,
		      'i');
		draw_row("integer", picture);
	}
	if (holds_doubles(s)) {
		picture = marked(s, s.double_mark);
		paint(&picture, s, s.double_mark ? BITS(63, 3) : UINT64_MAX,
		      'd');
		draw_row("double", picture);
	}
}

void draw_scheme(struct ptrtag_scheme s, uint64_t may_be_set)
{
	const char *held = s.offsets ? "offset" : "pointer";

	printf(LABEL, "");
	for (int bit = s.word_bits - 1; bit > 7; bit -= 8)
		printf(" %-8d", bit);
	puts(" 7      0");
	draw_row(held, picture_of_pointer(s, may_be_set));
	draw_numbers(s);

	printf("\n  p  the %s's bits %s\n", held,
	       ptrtag_bit_ranges(s.kept & may_be_set).text);
	if (s.kept & ~may_be_set)
		printf("  .  its bits %s: kept too, but never set here\n",
		       ptrtag_bit_ranges(s.kept & ~may_be_set).text);
	if (s.tag_bits)
		printf("  t  the tag, 0 to %llu\n",
		       (unsigned long long)ptrtag_low_mask_(s.tag_bits));
	if (s.int_bits)
		printf("  i  a signed integer of %u bits%s\n", s.int_bits,
		       s.int_shift ? "" : ", with its sign bit inverted");
	if (holds_doubles(s))
		puts(s.double_mark ?
			     "  d  a double, rotated; rare exponents need a box" :
			     "  d  any double");
}
