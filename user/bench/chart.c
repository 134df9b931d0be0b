// SPDX-License-Identifier: MIT
/* All text here is ptrtag's own, and has no character that XML reserves. */
#include <string.h>
#include <sys/param.h>

#include "chart.h"

enum {
	MARGIN = 20,
	HEADER = 64,
	MOST_COLUMNS = 3,
	PANEL_WIDTH = 440,
	PANEL_HEADER = 42,
	PANEL_GAP = 22,
	LABEL_WIDTH = 128,
	BAR_WIDTH = 190,
	ROW = 19,
};

static const char style[] =
	"<style>text{font:12px sans-serif;fill:#222}"
	".title{font-weight:bold;font-size:16px}.name{font-weight:bold}"
	".note{fill:#666;font-size:11px}.label{text-anchor:end}"
	"line{stroke:#222}.base{stroke:#888;stroke-dasharray:3 2}</style>";

static const char *colour_of(const struct trial *trial,
			     const struct variant *variant)
{
	const char *verdict = ratio_verdict(variant->ratio);

	if (variant == trial->variants)
		return "#8c8c8c";
	if (!strcmp(verdict, "faster"))
		return "#3b7dbd";
	return strcmp(verdict, "slower") ? "#c4c4c4" : "#e08a2e";
}

static int rows_of(const struct trial *trial)
{
	int rows = 0;

	for (size_t i = 0; i < trial->nr_variants; i++)
		rows += trial->variants[i].pass != NULL;
	return MAX(rows, 1);
}

static void draw_bar(FILE *out, const struct trial *trial,
		     const struct variant *variant, int y, double scale)
{
	struct estimate ratio = variant->ratio;

	fprintf(out, "<text class='label' x='%d' y='%d'>%s</text>\n",
		LABEL_WIDTH - 6, y + 12, variant->name);
	fprintf(out,
		"<rect x='%d' y='%d' width='%.1f' height='15' fill='%s'/>\n",
		LABEL_WIDTH, y, ratio.median * scale,
		colour_of(trial, variant));
	fprintf(out, "<line x1='%.1f' x2='%.1f' y1='%d.5' y2='%d.5'/>\n",
		LABEL_WIDTH + ratio.low * scale,
		LABEL_WIDTH + ratio.high * scale, y + 7, y + 7);
	fprintf(out,
		"<text x='%d' y='%d'>%.2f</text>"
		"<text class='note' x='%d' y='%d'>%.3g ns</text>\n",
		LABEL_WIDTH + BAR_WIDTH + 8, y + 12, ratio.median,
		LABEL_WIDTH + BAR_WIDTH + 48, y + 12,
		variant->median.cpu_ns / (double)trial->items);
}

static void draw_panel(FILE *out, const struct trial *trial, int x, int y)
{
	double longest = 1, scale;
	int top = PANEL_HEADER;

	for (size_t i = 0; i < trial->nr_variants; i++)
		longest = MAX(longest, trial->variants[i].ratio.high);
	scale = BAR_WIDTH / longest;

	fprintf(out,
		"<g transform='translate(%d %d)'>\n"
		"<text class='name' y='14'>%s</text>\n"
		"<text class='note' y='30'>%s</text>\n",
		x, y, trial->name, trial->about);
	for (size_t i = 0; i < trial->nr_variants; i++) {
		if (!trial->variants[i].pass)
			continue;
		draw_bar(out, trial, &trial->variants[i], top, scale);
		top += ROW;
	}
	if (top == PANEL_HEADER)
		fprintf(out, "<text y='%d'>not run</text>\n", top + 12);
	else
		fprintf(out,
			"<line class='base' x1='%.1f' x2='%.1f' y1='%d' y2='%d'/>\n",
			LABEL_WIDTH + scale, LABEL_WIDTH + scale,
			PANEL_HEADER - 3, top);
	fputs("</g>\n", out);
}

/* Draws the panels unless @out is NULL, and returns the chart's height. */
static int lay_out(FILE *out, const struct trial *trials, size_t nr_trials,
		   size_t columns)
{
	int y = HEADER;

	for (size_t first = 0; first < nr_trials; first += columns) {
		int rows = 0;

		for (size_t i = first; i < MIN(first + columns, nr_trials);
		     i++) {
			rows = MAX(rows, rows_of(&trials[i]));
			if (out)
				draw_panel(out, &trials[i],
					   MARGIN + (int)(i - first) *
							    PANEL_WIDTH,
					   y);
		}
		y += PANEL_HEADER + rows * ROW + PANEL_GAP;
	}
	return y;
}

void draw_chart(FILE *out, const struct trial *trials, size_t nr_trials,
		const char *clock)
{
	size_t columns = MAX(2, MIN(nr_trials, MOST_COLUMNS));
	int width = 2 * MARGIN + (int)columns * PANEL_WIDTH;
	int height = lay_out(NULL, trials, nr_trials, columns);

	fprintf(out,
		"<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'>\n"
		"%s\n<rect width='100%%' height='100%%' fill='white'/>\n"
		"<text class='title' x='%d' y='28'>Time relative to the baseline: shorter is faster</text>\n"
		"<text class='note' x='%d' y='46'>Medians by the %s, with 95%% intervals and the time for one item. "
		"Blue is faster, orange slower, pale grey no different.</text>\n",
		width, height, width, height, style, MARGIN, MARGIN, clock);
	lay_out(out, trials, nr_trials, columns);
	fputs("</svg>\n", out);
}
