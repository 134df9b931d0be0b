// SPDX-License-Identifier: GPL-2.0
/* What the gdb printer is shown. */
#include <ptrtag.h>

static const double *box(double d)
{
	static _Alignas(8) double boxed;

	boxed = d;
	return &boxed;
}

/* clang-format off */
PTRTAG_VALUE(value, PTRTAG_ALIGNED(8) | PTRTAG_DEFAULT_WINDOW,
	     PTRTAG_CONSTANT(nil), PTRTAG_IMMEDIATE(letter, char), PTRTAG_INTEGER(integer, 40),
	     PTRTAG_POINTER(text, const char), PTRTAG_DOUBLE(number, box));
/* clang-format on */

static __attribute__((noinline)) int
stop(struct ptrtag_scheme s, const value *values, const ptrtag_word *words)
{
	return !s.kind || !values || !words;
}

int main(void)
{
	static const struct ptrtag_needs needs = {
		.tag_bits = 2,
		.align = 8,
		.int_bits = 8,
		.doubles = PTRTAG_DOUBLES_MOST
	};
	static _Alignas(8) const char text[] = "words";
	const value values[] = { value_nil(),
				 value_from_letter('x'),
				 value_from_integer(-7),
				 value_from_text(text),
				 value_from_number(2.5),
				 value_from_number(-1e-200) };
	struct ptrtag_scheme s;
	ptrtag_word words[3];

	if (ptrtag_select(&needs, &s) ||
	    !ptrtag_pack(s, (void *)0x1000, 3, &words[0]) ||
	    !ptrtag_pack_int(s, -9, &words[1]) ||
	    !ptrtag_pack_double(s, 0.1, &words[2]))
		return 1;
	return stop(s, values, words);
}
