// SPDX-License-Identifier: MIT
/* jansson finds where each object ends; this handles what lies between them. */
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/not-text.h"
#include "common/printable.h"
#include "read-ahead.h"
#include "stream.h"

#define WINDOW_BYTES (4 * REPORT_MAX_BYTES)
#define MOST_MIB_WITHOUT_A_REPORT 64
#define LONGEST_QUOTE 60
#define BLANKS " \t\r\n"

struct reader {
	int fd;
	entry_fn *take;
	void *context;

	/* The window on the file. A NUL follows it. */
	const char *at, *end;
	bool is_last_window;
	size_t line, bytes_since_report;
	const struct parsed_object *ahead, *ahead_end;

	size_t nr_reports; /* bad ones too */
	size_t array_line; /* where the open array of reports began, or 0 */
	bool in_bad_report; /* what is left of it is no further news */
	size_t stray_line;
	struct error stray; /* the first one */
};

static void give(struct reader *r, struct entry entry)
{
	entry.label = entry.label ?: "";
	r->nr_reports += entry.kind <= ENTRY_BAD_REPORT;
	r->take(&entry, r->context);
}

PRINTF_LIKE(3)
static void note_stray(struct reader *r, size_t line, const char *format, ...)
{
	va_list args;

	if (r->in_bad_report || *r->stray.text)
		return;
	r->stray_line = line;
	va_start(args, format);
	vsnprintf(r->stray.text, sizeof(r->stray.text), format, args);
	va_end(args);
}

/*
 * Part of the file was lost. If it holds reports, some may be missing; if not,
 * it is just a stray.
 */
static void note_loss(struct reader *r, size_t line, const char *why)
{
	if (r->nr_reports)
		give(r, (struct entry){ ENTRY_BAD_REPORT, line, .why = why });
	else
		note_stray(r, line, "%s", why);
}

static void advance(struct reader *r, const char *to)
{
	r->bytes_since_report += (size_t)(to - r->at);
	while ((r->at = memchr(r->at, '\n', (size_t)(to - r->at)))) {
		r->at++;
		r->line++;
	}
	r->at = to;
}

/* Keeps more than the largest report in the window. Returns false at the end. */
static bool slide_window(struct reader *r)
{
	static char window[WINDOW_BYTES + 1];
	size_t filled = (size_t)(r->end - r->at);
	ssize_t got = 1;

	if (r->is_last_window || filled > REPORT_MAX_BYTES)
		return filled;
	memmove(window, r->at, filled);
	while (filled < WINDOW_BYTES &&
	       (got = read(r->fd, window + filled, WINDOW_BYTES - filled)) > 0)
		filled += (size_t)got;
	if (got < 0)
		give(r, (struct entry){ ENTRY_BAD_REPORT,
					.why = strerror(errno) });
	window[filled] = '\0';
	r->is_last_window = got <= 0;
	r->at = window;
	r->end = window + filled;
	r->ahead = r->ahead_end;
	return filled;
}

/* The length of "host: " at @text, as pdsh and clush put before each line; or 0. */
static size_t label_length(const char *text)
{
	size_t word = strcspn(text, BLANKS "{\"");

	return word > 1 && text[word - 1] == ':' ?
		       word + strspn(text + word, " \t") :
		       0;
}

/* The next brace that starts a line, but for blanks and a label; or the end. */
static const char *next_likely_report(const struct reader *r, const char *from)
{
	while ((from = memchr(from, '\n', (size_t)(r->end - from)))) {
		from += strspn(from, BLANKS);
		from += *from == '{' ? 0 : label_length(from);
		if (*from == '{')
			return from;
	}
	return r->end;
}

/*
 * Guesses where the next objects start, and parses them in parallel. Each is
 * cut off where the next one starts, so a wrong guess costs little.
 */
static void read_ahead(struct reader *r)
{
	static struct parsed_object objects[MOST_READ_AHEAD];
	/* What starts later is reached only after the window has moved. */
	const char *end = r->end - (r->is_last_window ? 0 : REPORT_MAX_BYTES);
	size_t n = 0;

	for (const char *next = r->at;
	     !n || (next < end && n < MOST_READ_AHEAD); n++) {
		objects[n].text = next;
		next = next_likely_report(r, next);
		objects[n].length = (size_t)(next - objects[n].text);
	}
	parse_objects(objects, n);
	r->ahead = objects;
	r->ahead_end = objects + n;
}

static const struct parsed_object *parse_here(struct reader *r)
{
	static struct parsed_object object;

	if (r->ahead == r->ahead_end ||
	    r->ahead_end[-1].text + r->ahead_end[-1].length <= r->at)
		read_ahead(r);
	while (r->ahead + 1 < r->ahead_end && r->ahead[1].text <= r->at)
		r->ahead++;
	if (r->ahead->text == r->at && r->ahead->is_json)
		return r->ahead;
	object.text = r->at;
	object.length = (size_t)(r->end - r->at);
	parse_object(&object);
	return &object;
}

/*
 * Where to go on after bad JSON. A report that was cut short may have swallowed
 * the next one as a value, or have run into its first word.
 */
static const char *after_damage(const struct parsed_object *object)
{
	const char *start = object->text, *last = start + object->used - 1;
	const char *line = memrchr(start, '\n', (size_t)(last - start));

	for (const char *c = line ?: start; c > start; c--)
		if (c[0] == '{' && c[-1] == '\n')
			return c;
	return line ?: MAX(last, start + 1);
}

static void explain_syntax(const struct reader *r,
			   const struct parsed_object *object,
			   const char *resume, struct error *error)
{
	const json_error_t *syntax = &object->syntax;
	char where[32] = "";

	if (syntax->line > 1)
		snprintf(where, sizeof(where),
			 "line %zu: ", r->line + (size_t)syntax->line - 1);
	if (object->used >= REPORT_MAX_BYTES)
		set_error(error, REPORT_TOO_LARGE);
	else if (json_error_code(syntax) == json_error_invalid_utf8)
		set_error(error, "%s" NOT_UTF8, where);
	else if (json_error_code(syntax) == json_error_premature_end_of_input ||
		 !strncmp(resume, "\n{", 2) || !strncmp(resume - 1, "\n{", 2))
		set_error(error, "not valid JSON: it is cut short");
	else
		set_error(error, "%snot valid JSON: %s", where, syntax->text);
}

static void read_object(struct reader *r, const char *label)
{
	const struct parsed_object *object = parse_here(r);
	const char *resume = r->at + object->used;
	struct entry entry = { ENTRY_BAD_REPORT, r->line, .label = label };
	struct error error;
	bool claims_format;

	if (object->is_json) {
		claims_format = object->has_format;
		entry.kind = object->is_report ? ENTRY_REPORT : entry.kind;
		entry.report = &object->report;
		entry.why = object->error.text;
	} else {
		resume = after_damage(object);
		claims_format = memmem(r->at,
				       *resume == '{' ?
					       (size_t)(resume - r->at) :
					       object->used,
				       "\"format\":", strlen("\"format\":"));
		explain_syntax(r, object, resume, &error);
		entry.why = error.text;
	}

	if (claims_format) {
		give(r, entry);
		r->in_bad_report = !object->is_json;
	} else {
		note_stray(r, r->line, "%s", entry.why);
	}
	advance(r, resume);
	if (claims_format)
		r->bytes_since_report = 0;
}

/* Up to the end of the line, or to a brace, where a report may yet begin. */
static void read_text(struct reader *r)
{
	size_t length = label_length(r->at);
	char label[256], quote[LONGEST_QUOTE + 1];

	if (length && r->at[length] == '{') {
		copy_shortened(label, sizeof(label), r->at,
			       strcspn(r->at, " \t{") - 1);
		advance(r, r->at + length);
		read_object(r, label);
		return;
	}
	length = strcspn(r->at, "{\r\n");
	copy_shortened(quote, sizeof(quote), r->at, length);
	note_stray(r, r->line, "not valid JSON: \"%s\"", quote);
	advance(r, r->at + MAX(length, 1));
}

static void read_next(struct reader *r)
{
	const char *at = r->at;
	size_t blanks = strspn(at, BLANKS ",");

	if (blanks) {
		advance(r, at + blanks);
	} else if (*at == '{') {
		read_object(r, "");
	} else if (!strncmp(at, UTF8_BOM, strlen(UTF8_BOM))) {
		/* Each of several joined files may have one. */
		advance(r, at + strlen(UTF8_BOM));
	} else if (*at == '[' && !r->array_line &&
		   strchr("{]", at[1 + strspn(at + 1, BLANKS)])) {
		r->array_line = r->line;
		advance(r, at + 1);
	} else if (*at == ']' && r->array_line) {
		r->array_line = 0;
		advance(r, at + 1);
	} else {
		read_text(r);
	}
}

/* Looks for text that a survey's table, JSON, CSV or page has near its start. */
static bool looks_like_a_survey(const struct reader *r)
{
	static const char *const signs[] = {
		"\nCLASS   HOSTS  ARCH ",
		"\"complete\":", "host,file,line,error,", "<title>ptrtag survey"
	};
	size_t length = MIN((size_t)(r->end - r->at),
			    *r->at == '{' ? 1 << 13 : 1 << 17);

	if (*r->at == '{' && !memmem(r->at, length, "\"max_tag_bits\":", 15))
		return false;
	for_each(sign, signs)
		if (memmem(r->at, length, *sign, strlen(*sign)))
			return true;
	return false;
}

void read_entries(int fd, entry_fn *take, void *context)
{
	struct reader r = { fd, take, context, .line = 1 };
	const char *not_text;
	bool is_survey;

	r.at = r.end = "";
	slide_window(&r);
	not_text = why_not_text(r.at, (size_t)(r.end - r.at));
	if (not_text) {
		give(&r, (struct entry){ ENTRY_STRAY, .why = not_text });
		return;
	}

	is_survey = looks_like_a_survey(&r);
	while (slide_window(&r) &&
	       r.bytes_since_report >> 20 < MOST_MIB_WITHOUT_A_REPORT)
		read_next(&r);
	if (r.at < r.end)
		note_loss(
			&r, r.line,
			"no report in " TEXT_OF(
				MOST_MIB_WITHOUT_A_REPORT) " MiB, so the rest was not read");
	else if (r.array_line && !r.in_bad_report)
		note_loss(
			&r, r.array_line,
			"this array is not closed, so reports may be missing");

	if (is_survey && !r.nr_reports)
		give(&r,
		     (struct entry){
			     ENTRY_SURVEY,
			     .why = "the output of a survey; give its reports instead" });
	else if (*r.stray.text)
		give(&r, (struct entry){ ENTRY_STRAY, r.stray_line,
					 .why = r.stray.text });
	else if (!r.nr_reports)
		give(&r, (struct entry){ ENTRY_STRAY,
					 .why = "empty: it has no report" });
}
