/* SPDX-License-Identifier: MIT */
/* The NEEDS options, from the command line and back to it. */
#ifndef PTRTAG_CLI_NEEDS_H
#define PTRTAG_CLI_NEEDS_H

#include "cli.h"
#include "report/choice.h"

enum {
	OPTION_TAG_BITS = FIRST_LONG_OPTION,
	OPTION_ALIGN,
	OPTION_ADDRESSES,
	OPTION_INT_BITS,
	OPTION_DOUBLES,
	OPTION_UNTAGGED_HEAP,
	OPTION_HARDWARE_UNTAG,
	OPTION_SCANNER_SAFE,
	OPTION_POOL_BITS,
	FIRST_OPTION_AFTER_NEEDS
};

/* clang-format off */
#define NEEDS_OPTIONS \
	{ "tag-bits", required_argument, NULL, OPTION_TAG_BITS }, \
	{ "align", required_argument, NULL, OPTION_ALIGN }, \
	{ "addresses", required_argument, NULL, OPTION_ADDRESSES }, \
	{ "int-bits", required_argument, NULL, OPTION_INT_BITS }, \
	{ "doubles", required_argument, NULL, OPTION_DOUBLES }, \
	{ "untagged-heap", no_argument, NULL, OPTION_UNTAGGED_HEAP }, \
	{ "hardware-untag", no_argument, NULL, OPTION_HARDWARE_UNTAG }, \
	{ "scanner-safe", no_argument, NULL, OPTION_SCANNER_SAFE }, \
	{ "pool-bits", required_argument, NULL, OPTION_POOL_BITS }

#define NEEDS_HELP \
	"NEEDS:\n" \
	"  --tag-bits N          tag bits for each pointer (0)\n" \
	"  --align N             every pointer is aligned to N bytes (1)\n" \
	"  --addresses WHICH     any, or default: nothing is mapped above the window\n" \
	"  --int-bits N          signed integers of N bits fit in the word\n" \
	"  --doubles WHICH       most or all doubles fit in the word\n" \
	"  --untagged-heap       the program never runs with a tagging allocator\n" \
	"  --hardware-untag      loads go through the word without masking\n" \
	"  --scanner-safe        leak checkers and collectors can follow the word\n" \
	"  --pool-bits N         words hold offsets into a pool of 2^N bytes\n"
/* clang-format on */

struct needs_text {
	char text[200];
};

/* Applies one of NEEDS_OPTIONS, with optarg. */
void apply_need(struct ptrtag_needs *needs, int option);

/* The options that give these needs. */
struct needs_text needs_to_options(const struct ptrtag_needs *needs);

json_t *needs_to_json(const struct ptrtag_needs *needs);

void print_alternatives(FILE *out, const struct alternative *alternatives,
			size_t n);
json_t *alternatives_to_json(const struct alternative *alternatives, size_t n);

#endif
