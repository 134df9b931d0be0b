// SPDX-License-Identifier: MIT
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "architectures.h"
#include "common/printable.h"
#include "report.h"

static const char *const expected[] = {
	[TYPE_text] = "a name of at most 31 bytes",
	[TYPE_number] = "a positive whole number or null",
	[TYPE_state] = "absent, disabled, available, active or unknown",
	[TYPE_mask] = "a hex string such as \"0x0f00000000000000\", or null",
	[TYPE_bytes] = "a number of bytes, \"unlimited\" or null",
	[TYPE_flag] = "true, false or null",
};

static bool parse_fact(struct ptrtag_facts *facts, enum fact_id id,
		       const json_t *value)
{
	enum fact_type type = ptrtag_fact_table[id].type;
	double number = json_number_value(value);
	char digits[32];

	if (!value || json_is_null(value))
		return true;
	if (json_is_string(value))
		return ptrtag_fact_parse(facts, id, json_string_value(value));
	if (json_is_boolean(value) && type == TYPE_flag)
		return ptrtag_fact_parse(
			facts, id, json_is_true(value) ? "true" : "false");
	if ((type != TYPE_number && type != TYPE_bytes) || number < 1 ||
	    number > (double)LARGEST_EXACT_NUMBER ||
	    number != (double)(uint64_t)number)
		return false;
	snprintf(digits, sizeof(digits), "%llu", (unsigned long long)number);
	return ptrtag_fact_parse(facts, id, digits);
}

static bool read_fact(struct ptrtag_facts *facts, enum fact_id id,
		      const json_t *value, struct error *error)
{
	const struct fact *fact = &ptrtag_fact_table[id];
	char *spelling;

	if (parse_fact(facts, id, value))
		return true;
	spelling = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
	set_error(error, "%s is %.40s, and must be %s", fact->name,
		  spelling ?: "wrong", expected[fact->type]);
	free(spelling);
	return false;
}

/* Facts that no host can have were damaged, and must not pass for safe. */
static bool check_widths(const struct ptrtag_facts *facts, struct error *error)
{
	unsigned int word = facts->word_bits ?: 64;
	unsigned int max = facts->user_bits_max ?: word;

	if (word != 32 && word != 64)
		return set_error(error, "word_bits is %u, not 32 or 64", word);
	if (max > word)
		return set_error(error,
				 "user_bits_max is %u, in a word of %u bits",
				 max, word);
	if (facts->user_bits_default > max)
		return set_error(
			error,
			"user_bits_default is %u, above the most possible, %u",
			facts->user_bits_default, max);
	return true;
}

static bool check_format(const json_t *json, struct error *error)
{
	const json_t *format = json_object_get(json, "format");

	if (!format)
		return set_error(error, "not a report: it has no \"format\"");
	if (json_number_value(format) > REPORT_FORMAT)
		return set_error(
			error,
			"format %g is newer than this ptrtag, which reads format %d",
			json_number_value(format), REPORT_FORMAT);
	if (json_number_value(format) != REPORT_FORMAT)
		return set_error(error, "\"format\" must be the number %d",
				 REPORT_FORMAT);
	return true;
}

static void read_label(const json_t *json, const char *key, char *label,
		       size_t size)
{
	const char *text = json_string_value(json_object_get(json, key)) ?: "";

	copy_shortened(label, size, text, strlen(text));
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

bool report_from_json(struct report *report, const json_t *json,
		      struct error *error)
{
	const json_t *unreachable = json_object_get(json, "unreachable");
	const json_t *disputes = json_object_get(json, "disagreements");
	struct ptrtag_facts *facts = &report->found.facts;
	bool is_given[NR_HOST_FACTS];

	memset(report, 0, sizeof(*report));
	read_label(json, "host", report->host, sizeof(report->host));
	if (!check_format(json, error))
		return false;
	if (unreachable && !json_is_null(unreachable) &&
	    !json_is_false(unreachable))
		return set_error(error, "%s could not be reached: %s",
				 *report->host ? report->host : "the host",
				 json_string_value(unreachable) ?:
					 "no reason is given");

	read_label(json, "time", report->time, sizeof(report->time));
	read_label(json, "kernel", report->kernel, sizeof(report->kernel));
	report->module = json_is_true(json_object_get(json, "module"));

	*facts = ptrtag_unknown_facts();
	for_each_host_fact(id) {
		const char *name = ptrtag_fact_table[id].name;
		const json_t *value = json_object_get(json, name);

		if (!read_fact(facts, id, value, error))
			return false;
		is_given[id] = value;
		report->disputed[id] = json_object_get(disputes, name);
	}
	read_usage(&report->usage, json_object_get(json, "usage"));
	imply_from_arch(facts, is_given);
	report_imply_heap_tags(facts);
	return check_widths(facts, error);
}

void parse_object(struct parsed_object *object)
{
	/* As reals, because a key that we ignore may hold any integer. */
	json_t *json =
		json_loadb(object->text, MIN(object->length, REPORT_MAX_BYTES),
			   JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES |
				   JSON_DECODE_INT_AS_REAL,
			   &object->syntax);

	object->used = (size_t)MAX(object->syntax.position, 1);
	object->is_json = json;
	object->has_format = json_object_get(json, "format");
	object->is_report =
		json && report_from_json(&object->report, json, &object->error);
	json_decref(json);
}
