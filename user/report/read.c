// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "report.h"

#define UTF8_BOM "\xef\xbb\xbf"

static const char *const expected[] = {
	[TYPE_text] = "a name of at most 31 bytes",
	[TYPE_number] = "a positive whole number or null",
	[TYPE_state] = "absent, disabled, available, active or unknown",
	[TYPE_mask] = "a hex string such as \"0x0f00000000000000\", or null",
};

static bool parse_fact(struct ptrtag_facts *facts, enum fact_id id,
		       const json_t *value)
{
	char digits[32];

	if (!value || json_is_null(value))
		return true;
	if (json_is_string(value))
		return ptrtag_fact_parse(facts, id, json_string_value(value));
	if (!json_is_number(value) || ptrtag_fact_table[id].type != TYPE_number)
		return false;
	snprintf(digits, sizeof(digits), "%.17g", json_number_value(value));
	return ptrtag_fact_parse(facts, id, digits);
}

static bool read_fact(struct ptrtag_facts *facts, enum fact_id id,
		      const json_t *value, struct problem *problem)
{
	const struct fact *fact = &ptrtag_fact_table[id];
	char *spelling;

	if (parse_fact(facts, id, value))
		return true;
	spelling = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
	complain(problem, "%s is %.40s, and must be %s", fact->name,
		 spelling ?: "wrong", expected[fact->type]);
	free(spelling);
	return false;
}

/* Facts that no host can have were damaged, and must not pass for safe. */
static bool check_widths(const struct ptrtag_facts *facts,
			 struct problem *problem)
{
	unsigned int word = facts->word_bits ?: 64;
	unsigned int max = facts->user_bits_max ?: word;

	if (word != 32 && word != 64)
		return complain(problem, "word_bits is %u, not 32 or 64", word);
	if (max > word)
		return complain(problem,
				"user_bits_max is %u, in a word of %u bits",
				max, word);
	if (facts->user_bits_default > max)
		return complain(
			problem,
			"user_bits_default is %u, above the most possible, %u",
			facts->user_bits_default, max);
	return true;
}

static bool check_format(const json_t *json, struct problem *problem)
{
	const json_t *format = json_object_get(json, "format");

	if (!json_is_object(json))
		return complain(problem,
				"not a report: it is not a JSON object");
	if (!format)
		return complain(problem, "not a report: it has no \"format\"");
	if (json_number_value(format) > REPORT_FORMAT)
		return complain(
			problem,
			"format %g is newer than this ptrtag, which reads format %d",
			json_number_value(format), REPORT_FORMAT);
	if (json_number_value(format) != REPORT_FORMAT)
		return complain(problem, "\"format\" must be the number %d",
				REPORT_FORMAT);
	return true;
}

static void read_label(const json_t *json, const char *key, char *label,
		       size_t size)
{
	snprintf(label, size, "%s",
		 json_string_value(json_object_get(json, key)) ?: "");
}

static bool read_report(struct report *report, const json_t *json,
			struct problem *problem)
{
	struct ptrtag_facts *facts = &report->found.facts;

	if (!check_format(json, problem))
		return false;

	memset(report, 0, sizeof(*report));
	read_label(json, "host", report->host, sizeof(report->host));
	read_label(json, "time", report->time, sizeof(report->time));
	read_label(json, "kernel", report->kernel, sizeof(report->kernel));
	report->module = json_is_true(json_object_get(json, "module"));

	*facts = ptrtag_unknown_facts();
	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		const char *name = ptrtag_fact_table[id].name;

		if (!read_fact(facts, id, json_object_get(json, name), problem))
			return false;
	}
	report_imply_heap_tags(facts);
	return check_widths(facts, problem);
}

static bool explain_syntax(const json_error_t *error, struct problem *problem)
{
	switch (json_error_code(error)) {
	case json_error_invalid_utf8:
		return complain(
			problem,
			"line %d: not UTF-8 text; save it as UTF-8, not UTF-16 or a code page",
			error->line);
	case json_error_end_of_input_expected:
		return complain(
			problem,
			"line %d: more follows the first report; give one report only",
			error->line);
	default:
		return complain(problem, "line %d: not valid JSON: %s",
				error->line, error->text);
	}
}

bool report_parse(struct report *report, const char *text, size_t length,
		  struct problem *problem)
{
	/* As reals, because a key that we ignore may hold any integer. */
	const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL;
	size_t bom = strlen(UTF8_BOM);
	json_error_t error;
	json_t *json;
	bool ok;

	if (length > REPORT_MAX_BYTES)
		return complain(problem,
				"larger than a report may be, %d bytes",
				REPORT_MAX_BYTES);
	if (length < bom || memcmp(text, UTF8_BOM, bom) != 0)
		bom = 0;
	if (length == bom)
		return complain(problem, "empty, not a report");

	json = json_loadb(text + bom, length - bom, flags, &error);
	if (!json)
		return explain_syntax(&error, problem);
	ok = read_report(report, json, problem);
	json_decref(json);
	return ok;
}

bool report_load(struct report *report, const char *path,
		 struct problem *problem)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	char *text = file ? malloc(REPORT_MAX_BYTES + 1) : NULL;
	size_t length = text ? fread(text, 1, REPORT_MAX_BYTES + 1, file) : 0;
	bool ok;

	if (!text || ferror(file))
		ok = complain(problem, "%s", strerror(errno));
	else
		ok = report_parse(report, text, length, problem);
	free(text);
	if (file && file != stdin)
		fclose(file);
	return ok;
}
