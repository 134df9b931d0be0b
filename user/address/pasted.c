// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "pasted.h"

#define DIGITS "0123456789"
/* Within a number: a tombstone's, WinDbg's, and that of most languages. */
#define SEPARATORS "'`_"
#define AFTER_A_NAME " :=\t"
/* A shorter run of hex digits in a line is a PID, a signal or a word. */
#define FEWEST_BARE_DIGITS 8

struct number {
	char digits[32];
	bool is_negative, has_prefix, is_too_long;
	const char *end;
};

/* Whether the word at @text is a number. */
static bool scan_number(const char *text, struct number *number)
{
	size_t length = 0;

	*number = (struct number){ .is_negative = *text == '-' };
	text += number->is_negative;
	number->has_prefix = !strncasecmp(text, "0x", 2);
	for (text += number->has_prefix ? 2 : 0;
	     isxdigit((unsigned char)*text) ||
	     (length && strspn(text, SEPARATORS) &&
	      isxdigit((unsigned char)text[1]));
	     text++) {
		number->is_too_long |= length == sizeof(number->digits) - 1;
		if (isxdigit((unsigned char)*text) && !number->is_too_long)
			number->digits[length++] = *text;
	}
	/* C's suffixes. */
	number->end = text + strspn(text, number->has_prefix ? "uUlL" : "");
	return length && !isalnum((unsigned char)*number->end);
}

static bool is_all_decimal(const struct number *number)
{
	return !number->has_prefix &&
	       !number->digits[strspn(number->digits, DIGITS)];
}

static bool convert(const struct number *number, int base, uint64_t *value,
		    struct error *error)
{
	errno = 0;
	*value = strtoull(number->digits, NULL, base);
	if (errno || number->is_too_long)
		return set_error(error, "%s has more than 64 bits",
				 number->digits);
	*value = number->is_negative ? -*value : *value;
	return true;
}

/* Logs pad hex with zeroes, and only a decimal number has a sign or over 16 digits. */
static bool convert_unmarked(const struct number *number, uint64_t *value,
			     struct error *error)
{
	size_t length = strlen(number->digits);

	if (!is_all_decimal(number) || *number->digits == '0' || length == 1)
		return convert(number, 16, value, error);
	if (!convert(number, 10, value, error))
		return false;
	return number->is_negative || length > 16 ||
	       set_error(
		       error,
		       "%s may be hex or decimal: write 0x%s for hex, or 0x%" PRIx64
		       " for that decimal",
		       number->digits, number->digits, *value);
}

/* The number that follows a phrase which names the faulting address. */
static bool find_named(const char *text, struct number *number)
{
	static const char *const phrases[] = { "fault addr", "segfault at",
					       "si_addr",    "address",
					       "addr",	     "FAR_EL1",
					       "CR2" };

	for_each(phrase, phrases)
		for (const char *at = text; (at = strcasestr(at, *phrase));) {
			at += strlen(*phrase);
			if (strspn(at, AFTER_A_NAME) &&
			    scan_number(at + strspn(at, AFTER_A_NAME), number))
				return true;
		}
	return false;
}

/* gdb's "$1 = 140737488355328". */
static bool find_printed_decimal(const char *text, struct number *number)
{
	const char *at = *text == '$' ? strchr(text, '=') : NULL;

	return at && scan_number(at + 1 + strspn(at + 1, " "), number) &&
	       is_all_decimal(number);
}

static bool find_only_number(const char *text, uint64_t *value,
			     struct error *error)
{
	struct number number, first = { .end = NULL };
	uint64_t other;

	for (const char *at = text; *at; at++) {
		/* After "+" comes an offset into a symbol. */
		if ((at > text &&
		     (isalnum((unsigned char)at[-1]) || at[-1] == '+')) ||
		    !scan_number(at, &number) ||
		    (!number.has_prefix &&
		     strlen(number.digits) < FEWEST_BARE_DIGITS))
			continue;
		at = number.end - 1;
		if (!first.end) {
			first = number;
			if (!convert_unmarked(&number, value, error))
				return false;
			continue;
		}
		/* gdb prints a register twice: in hex, and then in hex or decimal. */
		if (!convert(&number, is_all_decimal(&number) ? 10 : 16, &other,
			     error) ||
		    other != *value)
			return set_error(
				error,
				"that has several numbers, such as %s and %s; paste one",
				first.digits, number.digits);
	}
	return first.end ||
	       set_error(error,
			 "no address, such as 0x7f3a5c201008, is in '%.200s'",
			 text);
}

bool parse_pasted(const char *text, uint64_t *value, struct error *error)
{
	struct number number;

	text += strspn(text, " \t");
	if (scan_number(text, &number) &&
	    !number.end[strspn(number.end, " \t\r\n,.:;")])
		return convert_unmarked(&number, value, error);
	if (find_named(text, &number))
		return convert(&number, 16, value, error);
	if (find_printed_decimal(text, &number))
		return convert(&number, 10, value, error);
	return find_only_number(text, value, error);
}
