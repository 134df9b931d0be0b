// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "assumption-options.h"

#define SMALLEST_PAGE 4096
#define LARGEST_RESERVATION BIT(62)

static uint64_t mask_argument(void)
{
	char *end;
	uint64_t mask;

	errno = 0;
	mask = strtoull(optarg, &end, 16);
	if (strncasecmp(optarg, "0x", 2) != 0 || *end || errno || !mask)
		die("--keeps takes a mask of up to 64 bits, such as 0x0000ffffffffffff, not '%s'",
		    optarg);
	return mask;
}

/* Each of K, KB and KiB is 1024, as it is for memory. */
static uint64_t size_argument(const char *option, uint64_t least, uint64_t most)
{
	static const char units[] = "KMGTPE";
	const char *unit;
	char *end;
	uint64_t size = strtoull(optarg, &end, 10);
	unsigned int shift = 0;

	end += *end == ' ';
	unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
	if (unit) {
		shift = 10 * (unsigned int)(unit - units + 1);
		end += 1 + !strncasecmp(end + 1, "iB", 2);
	}
	end += toupper((unsigned char)*end) == 'B';
	if (!isdigit((unsigned char)*optarg) || *end || size > most >> shift ||
	    size << shift < least)
		die("%s takes a whole size from %s to %s, in bytes or with K, M, G or T, not '%s'",
		    option, size_text(least).text, size_text(most).text,
		    optarg);
	return size << shift;
}

static void set_once(struct given_assumptions *given, enum assumption_kind kind,
		     uint64_t value, const char *options)
{
	if (given->values[kind])
		die("give %s only once", options);
	given->values[kind] = value;
}

void take_assumption(struct given_assumptions *given, int option)
{
	uint64_t size;

	switch (option) {
	case OPTION_POINTER_BITS:
	case OPTION_KEEPS:
		set_once(given, KEEPS_BITS,
			 option == OPTION_KEEPS ?
				 mask_argument() :
				 ptrtag_low_mask_((unsigned int)number_argument(
					 "--pointer-bits", 1, 64)),
			 "--pointer-bits or --keeps");
		break;
	case OPTION_MIN_ADDRESS_BITS:
		set_once(given, MIN_ADDRESS_BITS,
			 number_argument("--min-address-bits", 1, 64),
			 "--min-address-bits");
		break;
	case OPTION_RESERVES:
		set_once(given, RESERVES,
			 size_argument("--reserves", 1, LARGEST_RESERVATION),
			 "--reserves");
		break;
	case OPTION_MAX_PAGE_SIZE:
		size = size_argument("--max-page-size", SMALLEST_PAGE,
				     LARGEST_ASSUMED_PAGE);
		if (size & (size - 1))
			die("--max-page-size takes a power of two, not %s",
			    optarg);
		set_once(given, MAX_PAGE_SIZE, size, "--max-page-size");
		break;
	case OPTION_SIGN_EXTENDED:
		given->sign_extended = true;
		break;
	default:
		take_need(&given->needs, option);
	}
}

void apply_given_assumptions(struct program *program,
			     const struct given_assumptions *given)
{
	if (given->sign_extended && !given->values[KEEPS_BITS])
		die("--sign-extended goes with --pointer-bits or --keeps");
	program->promises = promises_in(&given->needs.needs);
	for (enum assumption_kind kind = 0; kind < NR_ASSUMPTION_KINDS; kind++)
		if (given->values[kind])
			add_assumption(program,
				       (struct assumption){
					       kind, given->values[kind],
					       .sign_extended =
						       kind == KEEPS_BITS &&
						       given->sign_extended });
}

struct options_text assumptions_to_options(const struct program *program)
{
	struct needs_text promises = promises_to_options(&program->promises);
	struct options_text out = { "" };
	char *end = out.text;

	for_each_assumption(each, program)
		end += sprintf(end, "%s%s", end > out.text ? " " : "",
			       assumption_to_option(each).text);
	if (*promises.text)
		stpcpy(stpcpy(end, " "), promises.text);
	return out;
}
