// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/bit-ranges.h"
#include "wording.h"

PRINTF_LIKE(1) static struct sentence sentence_of(const char *format, ...)
{
	struct sentence sentence;
	va_list args;

	va_start(args, format);
	vsnprintf(sentence.text, sizeof(sentence.text), format, args);
	va_end(args);
	return sentence;
}

const char *state_suffix(enum ptrtag_state state)
{
	return state == PTRTAG_UNKNOWN	? "?" :
	       state == PTRTAG_DISABLED ? ":off" :
					  "";
}

static json_t *describe_features(const struct ptrtag_facts *facts)
{
	char text[NR_HOST_FACTS * FACT_TEXT_SIZE] = "", *end = text;

	for_each_host_fact(id)
		if (ptrtag_fact_table[id].type == TYPE_state &&
		    ptrtag_fact_value(facts, id) != PTRTAG_ABSENT)
			end += sprintf(
				end, "%s%s%s", *text ? " " : "",
				ptrtag_fact_table[id].name,
				state_suffix(
					(enum ptrtag_state)ptrtag_fact_value(
						facts, id)));
	/* These too set a class apart. */
	if (facts->mmap_rnd_bits)
		end += sprintf(end, " rnd:%u", facts->mmap_rnd_bits);
	if (facts->address_space_limit &&
	    facts->address_space_limit != PTRTAG_UNLIMITED)
		end += sprintf(end, " limit:%lluM",
			       (unsigned long long)facts->address_space_limit >>
				       20);
	if (facts->emulated == PTRTAG_ACTIVE)
		stpcpy(end, " emulated");
	return json_string(text + (*text == ' '));
}

json_t *describe_class(const struct survey *survey,
		       const struct host_class *class)
{
	static const enum fact_id shown[] = {
		FACT_arch,	    FACT_page_size,	    FACT_cpu_va_bits,
		FACT_user_bits_max, FACT_user_bits_default, FACT_heap_tag_mask
	};
	int bits = verdict_on(survey, class)->alone.max_tag_bits;
	const struct ptrtag_facts *facts = &class->facts;
	json_t *cells = json_array();
	char text[FACT_TEXT_SIZE];

	for_each(id, shown) {
		if (!ptrtag_fact_known(facts, *id))
			json_add(cells, json_string("?"));
		else if (*id != FACT_heap_tag_mask)
			json_add(cells, json_text(ptrtag_fact_format(facts, *id,
								     text)));
		else
			json_add(cells,
				 json_string(
					 facts->heap_tag_mask ?
						 ptrtag_bit_ranges(
							 facts->heap_tag_mask)
							 .text :
						 "-"));
	}
	json_add(cells,
		 bits < 0 ? json_string("none") : json_sprintf("%d", bits));
	json_add(cells, describe_features(facts));
	return cells;
}

struct sentence describe_step(const struct survey *survey, size_t number)
{
	const struct step *step = &survey->steps[number - 1];
	enum ptrtag_kind kind = scheme_of(survey, step->rest);
	bool settles_it = survey->verdict != FLEET_INCOMPLETE &&
			  !survey->binary_path;
	struct sentence scheme = { "" };

	if (step->is_for_assumptions)
		return sentence_of(
			step->nr_hosts == survey->fleet->nr_hosts ?
				"The assumptions are not known to hold on any of %zu %s" :
				"Without %zu %s, the assumptions hold",
			COUNTED(step->nr_hosts, "host"));
	if (kind !=
	    scheme_of(survey, number == 1 ? *survey->schemes : step[-1].rest))
		scheme = sentence_of(settles_it ? ", and %s is safe" :
						  ", with %s",
				     ptrtag_kind_name(kind));
	return sentence_of("Without%s %zu %s, %d tag bits fit%s",
			   number == 1 ? "" : " another",
			   COUNTED(step->nr_hosts, "host"),
			   step->rest.max_tag_bits, scheme.text);
}

#define CLASSES_SHOWN 20

json_t *explain_step(const struct survey *survey, size_t number)
{
	json_t *by_reason = json_object(), *lines = json_array(), *classes;
	const char *reason;

	for (size_t i = 0; i < survey->fleet->nr_classes; i++) {
		const struct class_verdict *class = &survey->classes[i];
		char *text;

		if (class->step != number)
			continue;
		text = format_or_die(
			"%s%s%s",
			class->blamed_scheme ?
				ptrtag_kind_name(class->blamed_scheme) :
				"",
			class->blamed_scheme ? " " : "", class->blame);
		if (!json_object_get(by_reason, text))
			json_put(by_reason, text, json_array());
		json_add(json_object_get(by_reason, text),
			 json_integer((json_int_t)i + 1));
		free(text);
	}
	json_object_foreach(by_reason, reason, classes) {
		char numbers[CLASSES_SHOWN * sizeof(" " TEXT_OF(MAX_CLASSES))],
			*end = numbers;

		for (size_t i = 0;
		     i < MIN(json_array_size(classes), CLASSES_SHOWN); i++)
			end += sprintf(end, " %d",
				       (int)json_integer_value(
					       json_array_get(classes, i)));
		json_add(lines,
			 json_sprintf("%s: class%s%s", reason, numbers,
				      json_array_size(classes) > CLASSES_SHOWN ?
					      " and more" :
					      ""));
	}
	json_decref(by_reason);
	return lines;
}

struct sentence describe_usage(const struct survey *survey)
{
	size_t counted = group_size(survey, GROUP(COUNTED_USAGE, 0));

	if (!counted)
		return sentence_of(
			"Use is not known: see ptrtag probe --usage.");
	return sentence_of("Use is known for %zu %s%s.",
			   COUNTED(counted, "host"),
			   counted < survey->fleet->nr_hosts ?
				   " only: see ptrtag probe --usage" :
				   "");
}

size_t find_oddities(const struct survey *survey,
		     struct oddity oddities[MOST_ODDITIES])
{
	size_t n = 0;

	for_each_host_fact(id) {
		size_t hosts = group_size(survey, GROUP(DISPUTES_FACT, id));

		if (hosts)
			oddities[n++] = (struct oddity){
				sentence_of(
					"The module and experiment disagree about %s on %zu %s",
					ptrtag_fact_table[id].name,
					COUNTED(hosts, "host")),
				GROUP(DISPUTES_FACT, id)
			};
	}
	if (group_size(survey, GROUP(PROBED_UNDER_EMULATOR, 0)))
		oddities[n++] = (struct oddity){
			{ "Some probes ran under an emulator, so their widths are rounded up" },
			GROUP(PROBED_UNDER_EMULATOR, 0)
		};
	if (group_size(survey, GROUP(SHARES_NAME, 0)))
		oddities[n++] = (struct oddity){
			{ "Some reports share a name, and each is counted" },
			GROUP(SHARES_NAME, 0)
		};
	return n;
}
