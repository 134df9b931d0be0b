// SPDX-License-Identifier: MIT
/* A survey for a terminal. Long lists are cut short; the other forms have them whole. */
#include <string.h>

#include "cli/needs.h"
#include "lib/bit-ranges.h"
#include "render.h"
#include "report/printable.h"
#include "survey/groups.h"

#define NAMES_SHOWN 3
#define GROUP(...) ((struct host_group){ __VA_ARGS__ })

static void print_name(FILE *out, const struct host *host)
{
	if (*host->name)
		fputs(printable(host->name).text, out);
	else
		fprintf(out, "(%s:%zu)", printable(host->origin.file).text,
			host->origin.line);
}

static void print_names(FILE *out, const struct survey *survey,
			struct host_group group)
{
	size_t n = 0;

	for_each_host(host, survey->fleet) {
		if (!is_in_group(survey, host, group) || ++n > NAMES_SHOWN)
			continue;
		fputs(n > 1 ? ", " : "", out);
		print_name(out, host);
		if (group.by == SHARES_NAME)
			fprintf(out, " (%u reports)", host->namesakes);
	}
	if (n > NAMES_SHOWN)
		fprintf(out, " and %zu more", n - NAMES_SHOWN);
	fputc('\n', out);
}

static const char *number(const struct ptrtag_facts *facts, enum fact_id id,
			  char *text)
{
	return ptrtag_fact_known(facts, id) ?
		       ptrtag_fact_format(facts, id, text) :
		       "?";
}

static void print_class(FILE *out, const struct survey *survey,
			const struct host_class *class)
{
	static const char *const suffixes[] = { [PTRTAG_UNKNOWN] = "?",
						[PTRTAG_DISABLED] = ":off",
						[PTRTAG_AVAILABLE] = "",
						[PTRTAG_ACTIVE] = "" };
	const struct ptrtag_facts *facts = &class->facts;
	int bits = finding_of(survey, class)->alone.max_tag_bits;
	char text[5][FACT_TEXT_SIZE];

	snprintf(text[4], sizeof(text[4]), bits < 0 ? "none" : "%d", bits);
	fprintf(out, "%5zu %7zu  %-8s %5s %4s %4s %7s  %-9s %8s ",
		class->index + 1, class->nr_hosts,
		*facts->arch ? printable(facts->arch).text : "?",
		number(facts, FACT_page_size, text[0]),
		number(facts, FACT_cpu_va_bits, text[1]),
		number(facts, FACT_user_bits_max, text[2]),
		number(facts, FACT_user_bits_default, text[3]),
		facts->heap_tag_mask == PTRTAG_MASK_UNKNOWN ?
			"?" :
		facts->heap_tag_mask ?
			ptrtag_bit_ranges(facts->heap_tag_mask).text :
			"-",
		text[4]);
	for (enum fact_id id = 0; id < NR_FACTS; id++)
		if (ptrtag_fact_table[id].type == TYPE_state &&
		    ptrtag_fact_value(facts, id) != PTRTAG_ABSENT)
			fprintf(out, " %s%s", ptrtag_fact_table[id].name,
				suffixes[ptrtag_fact_value(facts, id)]);
	fputc('\n', out);
}

static void print_summary(FILE *out, const struct survey *survey)
{
	json_t *sentences = summarise_survey(survey), *sentence;
	size_t i;

	json_array_foreach(sentences, i, sentence)
		fprintf(out, "%s\n",
			printable(json_string_value(sentence)).text);
	json_decref(sentences);
	if (survey->nr_offers)
		print_alternatives(out, survey->offers, survey->nr_offers);
}

static void print_step(FILE *out, const struct survey *survey, size_t number)
{
	const struct step *step = &survey->steps[number - 1];
	const struct finding *last = NULL;

	fprintf(out, "%s %zu %s, %d tag bits fit",
		number == 1 ? "\nWithout" : "Without another",
		COUNTED(step->nr_hosts, "host"), step->rest.max_tag_bits);
	if (scheme_of(survey, step->rest) !=
	    scheme_of(survey,
		      number == 1 ? survey->demands->all : step[-1].rest))
		fprintf(out,
			survey->conclusion == INCOMPLETE || survey->binary ?
				", with %s" :
				", and %s is safe",
			ptrtag_kind_name(step->rest.scheme));
	fputs(": ", out);
	print_names(out, survey, GROUP(DROPPED_BY_STEP, number));

	for (size_t i = 0; i < survey->fleet->nr_classes; i++) {
		const struct finding *finding = &survey->findings[i];

		if (finding->step != number)
			continue;
		if (!last ||
		    strcmp(last->blame.reason, finding->blame.reason) != 0)
			fprintf(out, "%s  %s %s: class", last ? "\n" : "",
				ptrtag_kind_name(finding->blamed_scheme),
				finding->blame.reason);
		fprintf(out, " %zu", i + 1);
		last = finding;
	}
	fputc('\n', out);
}

static void print_features(FILE *out, const struct survey *survey)
{
	size_t counted = group_size(survey, GROUP(COUNTED_USAGE, 0));

	fprintf(out, "\n%-15s %7s %7s %7s\n", "FEATURE", "HAVE", "UNKNOWN",
		"USE");
	for (size_t i = 0; i < NR_FEATURES; i++) {
		size_t users = group_size(survey, GROUP(USES_FEATURE, i));

		fprintf(out, "%-15s %7zu %7zu ", features[i].name,
			group_size(survey, GROUP(HAS_FEATURE, i)),
			group_size(survey, GROUP(MAY_HAVE_FEATURE, i)));
		if (counted)
			fprintf(out, "%7zu%s", users, users ? "  " : "");
		else
			fprintf(out, "%7s", "?");
		print_names(out, survey, GROUP(USES_FEATURE, i));
	}
	if (counted < survey->fleet->nr_hosts)
		fprintf(out,
			"Use is known for %zu %s only: see ptrtag probe --usage.\n",
			COUNTED(counted, "host"));
}

static void print_oddities(FILE *out, const struct survey *survey)
{
	size_t n;

	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		n = group_size(survey, GROUP(DISPUTES_FACT, id));
		if (!n)
			continue;
		fprintf(out,
			"\nThe module and experiment disagree about %s on %zu %s: ",
			ptrtag_fact_table[id].name, COUNTED(n, "host"));
		print_names(out, survey, GROUP(DISPUTES_FACT, id));
	}
	if (group_size(survey, GROUP(SHARES_NAME, 0))) {
		fputs("\nSome reports share a name, and each is counted: ",
		      out);
		print_names(out, survey, GROUP(SHARES_NAME, 0));
	}
}

static void print_binary(FILE *out, const struct survey *survey)
{
	for (enum outlook outlook = WILL_NOT_RUN; outlook != RUNS; outlook--) {
		if (!survey->outlooks[outlook])
			continue;
		fprintf(out, "\n%s on %zu: ",
			outlook == CANNOT_TELL ? "Cannot tell" :
						 "It will not run",
			survey->outlooks[outlook]);
		print_names(out, survey, GROUP(WITH_OUTLOOK, outlook));
		for (size_t i = 0; i < survey->fleet->nr_classes; i++)
			if (survey->findings[i].fit.outlook == outlook)
				fprintf(out, "  class %zu: %s\n", i + 1,
					printable(
						survey->findings[i].fit.reason)
						.text);
	}
}

void render_table(FILE *out, const struct survey *survey)
{
	print_summary(out, survey);
	fputs("\nCLASS   HOSTS  ARCH      PAGE  CPU  MAX DEFAULT  HEAP TAGS TAG BITS  FEATURES\n",
	      out);
	for (size_t i = 0; i < survey->fleet->nr_classes; i++)
		print_class(out, survey, survey->fleet->classes[i]);
	for (size_t number = 1; number <= survey->nr_steps; number++)
		print_step(out, survey, number);
	print_features(out, survey);
	print_oddities(out, survey);
	print_binary(out, survey);
}
