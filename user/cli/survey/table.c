// SPDX-License-Identifier: MIT
/* A survey for a terminal. Long lists are cut short; the other forms have them whole. */
#include <string.h>

#include "cli/alternatives.h"
#include "render.h"
#include "common/printable.h"
#include "common/sentences.h"
#include "survey/groups.h"
#include "wording.h"

#define NAMES_SHOWN 3
#define ROWS_SHOWN 20

static void print_name(FILE *out, const struct host *host)
{
	if (*host->name)
		fputs(printable(host->name).text, out);
	else
		fprintf(out, "(%s:%zu)", printable(host->origin.file).text,
			host->origin.line);
}

static void end_names(FILE *out, size_t n)
{
	if (n > NAMES_SHOWN)
		fprintf(out, " and %zu more", n - NAMES_SHOWN);
	fputc('\n', out);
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
	end_names(out, n);
}

static void print_class(FILE *out, const struct survey *survey,
			const struct host_class *class)
{
	json_t *cells = describe_class(survey, class);

#define CELL(i) printable(json_string_value(json_array_get(cells, i))).text
	fprintf(out, "%5zu %7zu  %-11s %5s %4s %4s %7s  %-9s %8s %s%s\n",
		class->index + 1, class->nr_hosts, CELL(0), CELL(1), CELL(2),
		CELL(3), CELL(4), CELL(5), CELL(6), *CELL(7) ? " " : "",
		CELL(7));
	json_decref(cells);
}

static void print_summary(FILE *out, const struct survey *survey)
{
	print_sentences(out, summarise_survey(survey), "");
	if (asks_nothing(survey) && !only_assumes(survey))
		print_alternatives(out, &survey->advice);
}

static void print_tally(FILE *out, const struct survey *survey,
			const struct tally *tally, enum grouping by)
{
	for (size_t i = 0; i < tally->nr_rows && i < ROWS_SHOWN; i++) {
		fprintf(out, "%7zu  %s\n%9s", tally->rows[i]->nr_hosts,
			printable(tally->rows[i]->text).text, "");
		print_names(out, survey, GROUP(by, i));
	}
	if (tally->nr_rows > ROWS_SHOWN)
		fprintf(out, "%9sand %zu more, which --csv lists\n", "",
			tally->nr_rows - ROWS_SHOWN);
}

static void print_blockers(FILE *out, const struct survey *survey)
{
	if (!survey->blockers.nr_hosts)
		return;
	fputs("\nWho blocks it, and why (--blockers lists every name):\n", out);
	print_tally(out, survey, &survey->blockers, BLOCKS_FOR_REASON);
}

static void print_group(FILE *out, const struct survey *survey,
			const char *label, enum grouping by)
{
	size_t size = group_size(survey, GROUP(by, 0));

	if (!size)
		return;
	fprintf(out, "%7zu  %s: ", size, label);
	print_names(out, survey, GROUP(by, 0));
}

static void print_changes(FILE *out, const struct survey *survey)
{
	const struct comparison *since = survey->since;

	if (!since->nr_went && !since->differences.nr_hosts &&
	    !group_size(survey, GROUP(CAME, 0)))
		return;
	fputs("\nWhat changed:\n", out);
	print_group(out, survey, "now blocking", BLOCKS_SINCE);
	print_group(out, survey, "came", CAME);
	if (since->nr_went) {
		fprintf(out, "%7zu  went: ", since->nr_went);
		for (size_t i = 0; i < since->nr_went && i < NAMES_SHOWN; i++)
			fprintf(out, "%s%s", i ? ", " : "",
				printable(since->went[i]).text);
		end_names(out, since->nr_went);
	}
	print_tally(out, survey, &since->differences, CHANGED_IN_WAY);
}

static void print_step(FILE *out, const struct survey *survey, size_t number)
{
	fprintf(out, "%s%s: ",
		number == 1 ? "\nWhat leaving hosts out would gain:\n" : "",
		describe_step(survey, number).text);
	print_names(out, survey, GROUP(DROPPED_BY_STEP, number));
	print_sentences(out, explain_step(survey, number), "  ");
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
		fprintf(out, "%s\n", describe_usage(survey).text);
}

static void print_oddities(FILE *out, const struct survey *survey)
{
	struct oddity oddities[MOST_ODDITIES];
	size_t n = find_oddities(survey, oddities);

	for (size_t i = 0; i < n; i++) {
		fprintf(out, "\n%s: ", oddities[i].sentence.text);
		print_names(out, survey, oddities[i].hosts);
	}
}

void render_table(FILE *out, const struct survey *survey)
{
	print_summary(out, survey);
	print_blockers(out, survey);
	if (survey->since)
		print_changes(out, survey);
	fputs("\nCLASS   HOSTS  ARCH         PAGE  CPU  MAX DEFAULT  HEAP TAGS TAG BITS  FEATURES\n",
	      out);
	for (size_t i = 0; i < survey->fleet->nr_classes; i++)
		print_class(out, survey, survey->fleet->classes[i]);
	for (size_t number = 1; number <= survey->nr_steps; number++)
		print_step(out, survey, number);
	print_features(out, survey);
	print_oddities(out, survey);
}
