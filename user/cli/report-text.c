// SPDX-License-Identifier: MIT
#include <locale.h>

#include "common/printable.h"
#include "report-text.h"
#include "uses.h"

static void print_disputes(FILE *out, const struct report *report)
{
	for_each_host_fact(id) {
		char text[FACT_TEXT_SIZE];

		if (!report->disputed[id])
			continue;
		ptrtag_fact_format(&report->by_module, id, text);
		fprintf(out, "Disagreement on %s: the module says %s, ",
			ptrtag_fact_table[id].name, printable(text).text);
		ptrtag_fact_format(&report->by_experiment, id, text);
		fprintf(out, "experiment %s.\n", printable(text).text);
	}
}

void print_facts(FILE *out, const struct report *report)
{
	const struct sourced_facts *found = &report->found;

	for_each_host_fact(id) {
		const struct fact *fact = &ptrtag_fact_table[id];
		char text[FACT_TEXT_SIZE];

		ptrtag_fact_format(&found->facts, id, text);
		fprintf(out, "  %-19s %-10s %s", fact->name,
			printable(text).text, fact->meaning);
		if (ptrtag_fact_known(&found->facts, id) && found->sources[id])
			fprintf(out, " (%s)", found->sources[id]);
		fputc('\n', out);
	}
}

static bool module_would_help(const struct report *report)
{
	for_each_host_fact(id)
		if (ptrtag_fact_table[id].in_sysfs &&
		    !ptrtag_fact_known(&report->found.facts, id))
			return !report->module;
	return false;
}

void print_report(FILE *out, const struct report *report)
{
	setlocale(LC_CTYPE, "");
	fprintf(out, "%s: Linux %s, module %s\n\n",
		printable(report->host).text, printable(report->kernel).text,
		report->module ? "loaded" : "not loaded");
	print_facts(out, report);
	print_disputes(out, report);
	if (report->usage.counted) {
		fputc('\n', out);
		print_usage(out, &report->usage);
	}
	if (report->found.facts.emulated == PTRTAG_ACTIVE)
		fputs("\nThis probe ran under an emulator, which may hand out any address that its own\n"
		      "host has. So the widths are rounded up, and are not those of real hardware.\n",
		      out);
	if (module_would_help(report))
		fputs("\nThe kernel module can tell some of what is unknown.\n",
		      out);
}
