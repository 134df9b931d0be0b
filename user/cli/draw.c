// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "address/readings.h"
#include "draw.h"
#include "lib/bit-ranges.h"
#include "lib/util.h"

#define LABEL "  %-7s"

static struct word_picture blank(unsigned int word_bits, char letter)
{
	struct word_picture picture = { "" };

	memset(picture.bits, letter, word_bits);
	return picture;
}

static void paint(struct word_picture *picture, uint64_t mask, char letter)
{
	size_t word_bits = strlen(picture->bits);

	for (unsigned int bit = 0; bit < word_bits; bit++)
		if (mask & BIT(bit))
			picture->bits[word_bits - 1 - bit] = letter;
}

static struct word_picture marked(struct ptrtag_scheme s, uint64_t mark)
{
	struct word_picture picture = blank(s.word_bits, '0');

	paint(&picture, mark, '1');
	return picture;
}

static uint64_t in_word(struct ptrtag_scheme s, uint64_t pointer_bits)
{
	return PTRTAG_ROTATE_LEFT_(pointer_bits, s.ptr_shift);
}

static uint64_t tag_field(struct ptrtag_scheme s)
{
	return ptrtag_low_mask_(s.tag_bits) << s.tag_shift;
}

struct word_picture picture_of_pointer(struct ptrtag_scheme s,
				       uint64_t may_be_set)
{
	struct word_picture picture = marked(s, s.ptr_mark);

	paint(&picture, in_word(s, s.kept), '.');
	paint(&picture, in_word(s, s.kept & may_be_set), 'p');
	paint(&picture, tag_field(s), 't');
	return picture;
}

static void draw_row(const char *label, struct word_picture picture)
{
	printf(LABEL, label);
	for (const char *byte = picture.bits; *byte; byte += 8)
		printf(" %.8s", byte);
	putchar('\n');
}

static void draw_ruler(unsigned int word_bits)
{
	printf(LABEL, "");
	for (unsigned int bit = word_bits - 1; bit > 7; bit -= 8)
		printf(" %-8u", bit);
	puts(" 7      0");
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
		paint(&picture, ptrtag_low_mask_(s.int_bits) << s.int_shift,
		      'i');
		draw_row("integer", picture);
	}
	if (holds_doubles(s)) {
		picture = marked(s, s.double_mark);
		paint(&picture, s.double_mark ? BITS(63, 3) : UINT64_MAX, 'd');
		draw_row("double", picture);
	}
}

void draw_scheme(struct ptrtag_scheme s, uint64_t may_be_set)
{
	const char *held = s.offsets ? "offset" : "pointer";

	draw_ruler(s.word_bits);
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
		     ptrtag_has_hole_(s) ?
			     "  d  a double; one that begins with 1001 needs a box" :
			     "  d  any double");
}

/* Paints @mask, and adds its line to the key if there is any of it. */
static void paint_owner(struct word_picture *picture, uint64_t mask,
			char letter, const char *meaning, char **key)
{
	mask &= ptrtag_low_mask_((unsigned int)strlen(picture->bits));
	paint(picture, mask, letter);
	if (mask)
		*key += sprintf(*key, "  %c  %s: %s\n", letter, meaning,
				ptrtag_bit_ranges(mask).text);
}

void draw_kept_bits(const struct assumption_verdict *verdict, uint64_t kept)
{
	struct word_picture host = blank(verdict->word_bits, '.'),
			    program = host;
	char key[512] = "", *end = key;

	paint_owner(&host, verdict->may_be_set & verdict->address_bits, 'a',
		    "the address", &end);
	paint_owner(&host, verdict->may_be_set & ~verdict->address_bits, 'h',
		    "the heap's tag", &end);
	paint_owner(&program, kept & ~verdict->lost, 'k', "kept", &end);
	paint_owner(&program, verdict->lost, 'X', "lost", &end);
	putchar('\n');
	draw_ruler(verdict->word_bits);
	draw_row("host", host);
	draw_row("program", program);
	printf("\n%s", key);
}

void draw_value(uint64_t value, const struct ptrtag_facts *host)
{
	const struct bit_owners owners = find_bit_owners(host);
	unsigned int word_bits = value >> 32 || host->word_bits != 32 ? 64 : 32;
	struct word_picture bits = blank(word_bits, '0'),
			    owned = blank(word_bits, '.');
	char key[512] = "", *end = key;

	paint(&bits, value, '1');
	paint_owner(&owned, owners.window, 'a',
		    "an address in the default window", &end);
	paint_owner(&owned, owners.address & ~owners.window, 'w',
		    "a wider address, on request", &end);
	paint_owner(&owned, owners.signature & ~owners.address, 's',
		    "a PAC signature", &end);
	paint_owner(&owned, owners.heap_tag, 'h', "the heap's tag", &end);
	paint_owner(&owned, owners.ignored & ~owners.heap_tag, 'i',
		    "ignored by loads", &end);
	draw_ruler(word_bits);
	draw_row("value", bits);
	draw_row("host", owned);
	printf("\n%s", key);
}
