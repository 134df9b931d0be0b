// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>

#include "needs.h"

static const char *const addresses_words[] = { "any", "default" };
static const char *const doubles_words[] = { "none", "most", "all" };

/* Which of the two words at @words optarg is. */
static unsigned int either_word(const char *option, const char *const *words)
{
	for (unsigned int i = 0; i < 2; i++)
		if (!strcmp(optarg, words[i]))
			return i;
	die("%s takes %s or %s, not '%s'", option, words[0], words[1], optarg);
}

void apply_need(struct ptrtag_needs *needs, int option)
{
	switch (option) {
	case OPTION_TAG_BITS:
		needs->tag_bits = number_argument("--tag-bits", 0, 64);
		break;
	case OPTION_ALIGN:
		needs->align = number_argument("--align", 0, PTRTAG_MAX_ALIGN);
		if (needs->align & (needs->align - 1))
			die("--align takes a power of two, not %s", optarg);
		break;
	case OPTION_ADDRESSES:
		needs->addresses = either_word("--addresses", addresses_words);
		break;
	case OPTION_INT_BITS:
		needs->int_bits = number_argument("--int-bits", 0, 64);
		break;
	case OPTION_DOUBLES:
		needs->doubles = PTRTAG_DOUBLES_MOST +
				 either_word("--doubles", doubles_words + 1);
		break;
	case OPTION_UNTAGGED_HEAP:
		needs->untagged_heap = true;
		break;
	case OPTION_HARDWARE_UNTAG:
		needs->hardware_untag = true;
		break;
	case OPTION_POOL_BITS:
		needs->pool_bits = number_argument("--pool-bits", 1, 64);
		break;
	case OPTION_SCANNER_SAFE:
		needs->scanner_safe = true;
		break;
	}
}

struct needs_text needs_to_options(const struct ptrtag_needs *needs)
{
	struct needs_text out;
	char ints[24] = "", pool[24] = "";

	if (needs->int_bits)
		snprintf(ints, sizeof(ints), " --int-bits %u", needs->int_bits);
	if (needs->pool_bits)
		snprintf(pool, sizeof(pool), " --pool-bits %u",
			 needs->pool_bits);
	snprintf(out.text, sizeof(out.text),
		 "--tag-bits %u --align %zu%s%s%s%s%s%s%s%s", needs->tag_bits,
		 needs->align ?: 1,
		 needs->addresses ? " --addresses default" : "", ints,
		 needs->doubles ? " --doubles " : "",
		 needs->doubles ? doubles_words[needs->doubles] : "",
		 needs->untagged_heap ? " --untagged-heap" : "",
		 needs->hardware_untag ? " --hardware-untag" : "",
		 needs->scanner_safe ? " --scanner-safe" : "", pool);
	return out;
}

json_t *needs_to_json(const struct ptrtag_needs *needs)
{
	return json_pack("{si si ss si ss sb sb sb si}", "tag_bits",
			 needs->tag_bits, "align", (int)needs->align ?: 1,
			 "addresses", addresses_words[needs->addresses],
			 "int_bits", needs->int_bits, "doubles",
			 doubles_words[needs->doubles], "untagged_heap",
			 needs->untagged_heap, "hardware_untag",
			 needs->hardware_untag, "scanner_safe",
			 needs->scanner_safe, "pool_bits", needs->pool_bits);
}

void print_alternatives(FILE *out, const struct alternative *alternatives,
			size_t n)
{
	fputs("\nWhat would fit:\n", out);
	for (size_t i = 0; i < n; i++)
		fprintf(out, "  %-10s with %s\n",
			ptrtag_kind_name(alternatives[i].kind),
			needs_to_options(&alternatives[i].needs).text);
	fputs("  a fat pointer (tag and pointer in two words), on any host\n",
	      out);
}

json_t *alternatives_to_json(const struct alternative *alternatives, size_t n)
{
	json_t *array = json_array();

	for (size_t i = 0; i < n; i++)
		json_add(array,
			 json_pack("{ss so}", "scheme",
				   ptrtag_kind_name(alternatives[i].kind),
				   "needs",
				   needs_to_json(&alternatives[i].needs)));
	return array;
}
