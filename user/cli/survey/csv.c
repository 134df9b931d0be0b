// SPDX-License-Identifier: MIT
/* A row for each host, each report that could not be read, and each host that went (RFC 4180). */
#include <string.h>

#include "render.h"
#include "survey/groups.h"

/* Between "error" and "change". */
#define COLUMNS_OF_A_HOST (4 + NR_HOST_FACTS + 4 + NR_USES + 5)

/* Quoted, without control codes, and never a formula to a spreadsheet. */
static void put_text(FILE *out, const char *text)
{
	const char *first = text + strspn(text, " ");

	fputs(*first && strchr("=+-@", *first) ? "\"'" : "\"", out);
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (*c == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
			fprintf(out, "\\xc2\\x%02x", *++c);
		else if (*c < ' ' || *c == 0x7f)
			fprintf(out, "\\x%02x", *c);
		else if (*c == '"')
			fputs("\"\"", out);
		else
			putc_unlocked(*c, out);
	}
	putc_unlocked('"', out);
}

static void put_cell(FILE *out, const char *text)
{
	putc_unlocked(',', out);
	if (*text)
		put_text(out, text);
}

static void put_number(FILE *out, bool known, size_t value)
{
	if (known)
		fprintf(out, ",%zu", value);
	else
		putc_unlocked(',', out);
}

static void put_start(FILE *out, const char *host, struct origin origin,
		      const char *error)
{
	put_text(out, host);
	put_cell(out, origin.file);
	put_number(out, origin.line, origin.line);
	put_cell(out, error);
}

static void put_header(FILE *out)
{
	fputs("host,file,line,error,class,kernel,time,module", out);
	for_each_host_fact(id)
		fprintf(out, ",%s", ptrtag_fact_table[id].name);
	fputs(",scheme,max_tag_bits,limited_by,disagreements", out);
	for (enum use use = 0; use < NR_USES; use++)
		fprintf(out, ",using_%s", use_name(use));
	fputs(",reports_with_name,binary,binary_reason,blocks,blocks_reason,change,difference\r\n",
	      out);
}

static void put_host(FILE *out, const struct survey *survey,
		     const struct host *host)
{
	const struct class_verdict *verdict = verdict_on(survey, host->class);
	const struct change change = change_of(survey, host);
	char text[FACT_TEXT_SIZE];

	put_start(out, host->name, host->origin, "");
	put_number(out, true, host->class->index + 1);
	put_cell(out, host->kernel);
	put_cell(out, host->time);
	fputs(host->module ? ",true" : ",false", out);
	for_each_host_fact(id) {
		ptrtag_fact_format(&host->class->facts, id, text);
		if (ptrtag_fact_table[id].type == TYPE_text)
			put_cell(out, text);
		else
			fprintf(out, ",%s", text);
	}

	fprintf(out, ",%s",
		asks_nothing(survey) ? "" :
				       ptrtag_kind_name(verdict->alone.kind));
	put_number(out, verdict->alone.max_tag_bits >= 0,
		   (size_t)verdict->alone.max_tag_bits);
	fprintf(out, ",%s,", verdict->step ? verdict->obstacle : "");
	for_each_host_fact(id)
		if (host->disputed >> id & 1)
			fprintf(out, "%s%s", ptrtag_fact_table[id].name,
				host->disputed >> id > 1 ? " " : "");
	for (enum use use = 0; use < NR_USES; use++)
		put_number(out, host->usage.counted, host->usage.of[use]);
	put_number(out, true, host->namesakes);
	put_cell(out, survey->binary_path ? answer_name(verdict->answer) : "");
	put_cell(out, verdict->reason ?: "");
	fputs(!has_question(survey) ? "," :
	      verdict->blocks	    ? ",true" :
				      ",false",
	      out);
	put_cell(out, verdict->blocks ? verdict->blocks->text : "");
	fputs(change.came	? ",came" :
	      change.difference ? ",changed" :
				  ",",
	      out);
	put_cell(out, change.difference ? change.difference->text : "");
	fputs("\r\n", out);
}

static void end_row_without_facts(FILE *out, const char *change)
{
	for (size_t column = 0; column < COLUMNS_OF_A_HOST; column++)
		fputc(',', out);
	fprintf(out, ",%s,\r\n", change);
}

void render_csv(FILE *out, const struct survey *survey)
{
	const struct fleet *fleet = survey->fleet;

	put_header(out);
	for (size_t i = 0; i < fleet->nr_failures; i++) {
		put_start(out, fleet->failures[i].host,
			  fleet->failures[i].origin, fleet->failures[i].why);
		end_row_without_facts(out, "");
	}
	for_each_host(host, fleet)
		put_host(out, survey, host);
	for (size_t i = 0; survey->since && i < survey->since->nr_went; i++) {
		put_start(out, survey->since->went[i],
			  (struct origin){ survey->since->path, 0 }, "");
		end_row_without_facts(out, "went");
	}
}
