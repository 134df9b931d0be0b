// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <string.h>
#include <time.h>

#include "export.h"
#include "common/printable.h"

#define NFD_PREFIX "ptrtag.feature.node.kubernetes.io/"
/* So that an hourly timer may miss one turn. */
#define NFD_LIFETIME_SECONDS (150 * 60)

/* What malloc's pointers allow: the one figure that most people select hosts by. */
static int tag_bits_align_8(const struct report *report)
{
	return ptrtag_max_tag_bits(&report->found.facts,
				   &(struct ptrtag_needs){ .align = 8 });
}

static void start_gauge(FILE *out, const char *name, const char *help)
{
	fprintf(out, "# HELP ptrtag_%s %s\n# TYPE ptrtag_%s gauge\n", name,
		help, name);
}

/* No locale is set, so printable() leaves only ASCII, without line feeds. */
static void put_label(FILE *out, const char *start, const char *value)
{
	const struct printable ascii = printable(value);

	fprintf(out, "%s=\"", start);
	for (const char *c = ascii.text; *c; c++)
		fprintf(out, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
	fputc('"', out);
}

static bool is_a_number(const struct ptrtag_facts *facts, enum fact_id id)
{
	enum fact_type type = ptrtag_fact_table[id].type;

	return (type == TYPE_number || type == TYPE_bytes) &&
	       ptrtag_fact_known(facts, id) &&
	       ptrtag_fact_value(facts, id) != PTRTAG_UNLIMITED;
}

static void export_facts(FILE *out, const struct report *report)
{
	const struct ptrtag_facts *facts = &report->found.facts;
	char text[FACT_TEXT_SIZE];

	/* Facts are labels, since promtool takes "bits" in a name for a wrong unit. */
	start_gauge(out, "number",
		    "A fact that is a number. An unknown one is left out.");
	for_each_host_fact(id)
		if (is_a_number(facts, id))
			fprintf(out, "ptrtag_number{fact=\"%s\"} %s\n",
				ptrtag_fact_table[id].name,
				ptrtag_fact_format(facts, id, text));
	start_gauge(out, "state",
		    "A fact that is a state. The value is always 1.");
	for_each_host_fact(id)
		if (ptrtag_fact_table[id].type == TYPE_state ||
		    ptrtag_fact_table[id].type == TYPE_flag)
			fprintf(out,
				"ptrtag_state{fact=\"%s\",state=\"%s\"} 1\n",
				ptrtag_fact_table[id].name,
				ptrtag_fact_format(facts, id, text));
	start_gauge(out, "disagreement",
		    "Whether the module and experiment disagree about a fact.");
	for_each_host_fact(id)
		if (ptrtag_fact_table[id].in_sysfs)
			fprintf(out, "ptrtag_disagreement{fact=\"%s\"} %d\n",
				ptrtag_fact_table[id].name,
				report->disputed[id]);
}

void export_prometheus(FILE *out, const struct report *report)
{
	char text[FACT_TEXT_SIZE];

	start_gauge(out, "info",
		    "The facts that are text. The value is always 1.");
	put_label(out, "ptrtag_info{arch",
		  ptrtag_fact_format(&report->found.facts, FACT_arch, text));
	put_label(out, ",heap_tag_mask",
		  ptrtag_fact_format(&report->found.facts, FACT_heap_tag_mask,
				     text));
	put_label(out, ",kernel", report->kernel);
	put_label(out, ",module", report->module ? "true" : "false");
	fputs("} 1\n", out);

	start_gauge(
		out, "max_tag_width",
		"The most tag bits that are safe in a pointer with this alignment.");
	fprintf(out, "ptrtag_max_tag_width{align=\"8\"} %d\n",
		tag_bits_align_8(report));
	export_facts(out, report);
	if (!report->usage.counted)
		return;
	start_gauge(out, "processes", "Processes that use a feature.");
	for (enum use use = 0; use < NR_USES; use++)
		fprintf(out, "ptrtag_processes{use=\"%s\"} %u\n", use_name(use),
			report->usage.of[use]);
}

/* Every value is a number, one of our words, or an architecture's name. */
void export_nfd(FILE *out, const struct report *report)
{
	char text[FACT_TEXT_SIZE];

	/*
	 * Without an expiry time, the labels after it would outlive a reboot
	 * into another kernel.
	 */
	fprintf(out, "# +expiry-time=%s\n",
		utc_text(time(NULL) + NFD_LIFETIME_SECONDS).text);

	for_each_host_fact(id) {
		ptrtag_fact_format(&report->found.facts, id, text);
		for (char *c = text; *c; c++)
			if (!isalnum((unsigned char)*c))
				*c = c == text || !c[1] ? 'x' : '_';
		fprintf(out, NFD_PREFIX "%s=%s\n", ptrtag_fact_table[id].name,
			text);
	}
	fprintf(out, NFD_PREFIX "max_tag_bits_align_8=%d\n",
		tag_bits_align_8(report));
}
