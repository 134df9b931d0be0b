// SPDX-License-Identifier: MIT
#include <limits.h>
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
	json_free_t release; /* the survey gives jansson its own allocator */
	char *spelling;

	if (parse_fact(facts, id, value))
		return true;
	spelling = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
	complain(problem, "%s is %.40s, and must be %s", fact->name,
		 spelling ?: "wrong", expected[fact->type]);
	json_get_alloc_funcs(NULL, &release);
	if (spelling)
		release(spelling);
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

static bool read_count(const json_t *usage, const char *key,
		       unsigned int *count)
{
	const json_t *value = json_object_get(usage, key);

	if (!json_is_number(value) || json_number_value(value) < 0 ||
	    json_number_value(value) > UINT_MAX)
		return false;
	*count = (unsigned int)json_number_value(value);
	return true;
}

/* Unless every count is there, the host's use is not known. */
static void read_usage(struct usage *usage, const json_t *json)
{
	usage->counted = read_count(json, "processes", &usage->processes);
	for (enum use use = 0; json && use < NR_USES; use++)
		usage->counted &=
			read_count(json, use_name(use), &usage->of[use]);
}

static bool read_report(struct report *report, const json_t *json,
			struct problem *problem)
{
	const json_t *unreachable = json_object_get(json, "unreachable");
	const json_t *disputes = json_object_get(json, "disagreements");
	struct ptrtag_facts *facts = &report->found.facts;

	memset(report, 0, sizeof(*report));
	read_label(json, "host", report->host, sizeof(report->host));
	if (!check_format(json, problem))
		return false;
	if (unreachable && !json_is_null(unreachable) &&
	    !json_is_false(unreachable))
		return complain(problem, "%s could not be reached: %s",
				*report->host ? report->host : "the host",
				json_string_value(unreachable) ?:
					"no reason is given");

	read_label(json, "time", report->time, sizeof(report->time));
	read_label(json, "kernel", report->kernel, sizeof(report->kernel));
	report->module = json_is_true(json_object_get(json, "module"));

	*facts = ptrtag_unknown_facts();
	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		const char *name = ptrtag_fact_table[id].name;

		if (!read_fact(facts, id, json_object_get(json, name), problem))
			return false;
		report->disputed[id] = json_object_get(disputes, name);
	}
	read_usage(&report->usage, json_object_get(json, "usage"));
	report_imply_heap_tags(facts);
	return check_widths(facts, problem);
}

static bool explain_syntax(const json_error_t *error, size_t first_line,
			   struct problem *problem)
{
	char where[32] = "";

	/* A caller that gives the first line names it. */
	if (!first_line || error->line > 1)
		snprintf(where, sizeof(where), "line %zu: ",
			 (first_line ?: 1) + (size_t)error->line - 1);
	/* jansson leaves the error unset when it cannot allocate. */
	if (error->line < 0 ||
	    json_error_code(error) == json_error_out_of_memory)
		return complain(problem, "out of memory");
	switch (json_error_code(error)) {
	case json_error_invalid_utf8:
		return complain(problem, "%s" REPORT_NOT_UTF8, where);
	case json_error_end_of_input_expected:
		return complain(
			problem,
			"%smore follows the first report; give one report only",
			where);
	case json_error_premature_end_of_input:
		return complain(problem, "%snot valid JSON: it is cut short",
				first_line ? "" : where);
	default:
		return complain(problem, "%snot valid JSON: %s", where,
				error->text);
	}
}

bool report_parse(struct report *report, const char *text, size_t length,
		  size_t line, struct problem *problem)
{
	/* As reals, because a key that we ignore may hold any integer. */
	const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL;
	size_t bom = strlen(UTF8_BOM);
	json_error_t error;
	json_t *json;
	bool ok;

	if (length > REPORT_MAX_BYTES)
		return complain(problem, REPORT_TOO_LARGE);
	if (length < bom || memcmp(text, UTF8_BOM, bom) != 0)
		bom = 0;
	if (length == bom)
		return complain(problem, "empty, not a report");

	json = json_loadb(text + bom, length - bom, flags, &error);
	if (!json)
		return explain_syntax(&error, line, problem);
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
		ok = report_parse(report, text, length, 0, problem);
	free(text);
	if (file && file != stdin)
		fclose(file);
	return ok;
}
