// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/report.h"
#include "split.h"

#define READ_BYTES (64 << 10)
/* An oversized report is passed over, but only so far. */
#define MOST_TO_SKIP (64 << 20)

enum place {
	BETWEEN,
	IN_OBJECT,
	IN_STRING,
	AFTER_BACKSLASH,
	IN_JUNK
};

struct splitter {
	const struct splitter_output *output;
	char *buffer;
	size_t filled, at;
	size_t line, outputs;
	size_t array_line; /* where the open array of reports began, or 0 */
	bool array_is_empty, at_line_start, given_up;

	/* The piece being read. */
	enum place place;
	size_t start, start_line, skipped;
	size_t objects, arrays; /* how many are open */
	char last; /* byte that is not white space */
};

static void fail(struct splitter *s, const char *why, size_t line)
{
	s->outputs++;
	s->output->fail(why, line, s->output->context);
}

static void end_piece(struct splitter *s, size_t end)
{
	if (!s->skipped)
		s->output->piece(s->buffer + s->start, end - s->start,
				 s->start_line, s->output->context);
	s->outputs++;
	s->place = BETWEEN;
}

static void start_piece(struct splitter *s, enum place place)
{
	s->place = place;
	s->start = s->at;
	s->start_line = s->line;
	s->skipped = s->arrays = 0;
	s->objects = 1;
	s->last = '{';
}

static void step_between(struct splitter *s, char c)
{
	/* The last three are a byte-order mark, which each of several joined files may have. */
	if (c && strchr(" \t\r\n\xef\xbb\xbf", c))
		return;
	if (c == '[' && !s->array_line) {
		s->array_line = s->line;
		s->array_is_empty = true;
		return;
	}
	if (c == ']' && s->array_line) {
		s->array_line = 0;
	} else if (c != ',' || !s->array_line) {
		start_piece(s, c == '{' ? IN_OBJECT : IN_JUNK);
		/* As "[WARNING] ...", which opens no array. */
		if (c != '{' && s->array_is_empty && c >= 'A' && c <= 'Z')
			s->array_line = 0;
	}
	s->array_is_empty = false;
}

/* Whether a brace in the first column begins a report, the last one being cut short. */
static bool starts_anew(const struct splitter *s)
{
	return s->at_line_start &&
	       (s->line == s->start_line + 1 || (s->last != ':' && !s->arrays));
}

static void step_in_object(struct splitter *s, char c)
{
	if (c == '{' && starts_anew(s)) {
		end_piece(s, s->at);
		start_piece(s, IN_OBJECT);
		return;
	}
	if (c == '"')
		s->place = IN_STRING;
	s->objects += (size_t)((c == '{') - (c == '}'));
	s->arrays += (size_t)((c == '[') - (c == ']'));
	if (c > ' ')
		s->last = c;
	if (!s->objects)
		end_piece(s, s->at + 1);
}

static void step(struct splitter *s, char c)
{
	switch (s->place) {
	case BETWEEN:
		step_between(s, c);
		break;
	case IN_OBJECT:
		step_in_object(s, c);
		break;
	case IN_STRING:
	case AFTER_BACKSLASH:
		if (c == '\n')
			end_piece(s, s->at);
		else if (s->place == AFTER_BACKSLASH)
			s->place = IN_STRING;
		else if (c == '"' || c == '\\')
			s->place = c == '"' ? IN_OBJECT : AFTER_BACKSLASH;
		break;
	case IN_JUNK:
		if (c == '\n' || (s->array_line && (c == ',' || c == ']'))) {
			end_piece(s, s->at);
			step_between(s, c);
		}
	}
	s->at_line_start = c == '\n';
	s->line += c == '\n';
}

static void scan(struct splitter *s)
{
	s->buffer[s->filled] = '\0';
	for (; s->at < s->filled; s->at++) {
		if (s->place == IN_STRING) {
			s->at += strcspn(s->buffer + s->at, "\"\\\n");
			if (s->at == s->filled)
				break;
		}
		step(s, s->buffer[s->at]);
	}
}

/* Keeps the unfinished piece, unless it is already too large. */
static void make_room(struct splitter *s)
{
	size_t kept = s->place == BETWEEN ? 0 : s->filled - s->start;

	if (kept && (s->skipped || kept > REPORT_MAX_BYTES)) {
		if (!s->skipped)
			fail(s, REPORT_TOO_LARGE, s->start_line);
		s->skipped += kept;
		kept = 0;
		s->given_up = s->skipped > MOST_TO_SKIP;
		if (s->given_up)
			fail(s,
			     "that report does not end, so the rest of the file was not read",
			     0);
	}
	memmove(s->buffer, s->buffer + s->filled - kept, kept);
	s->start = 0;
	s->filled = s->at = kept;
}

void split_reports(int fd, const struct splitter_output *output)
{
	static char buffer[REPORT_MAX_BYTES + READ_BYTES + 1];
	struct splitter s = { output, buffer, .line = 1 };
	ssize_t length = 0;

	for (bool first = true;
	     !s.given_up &&
	     (length = read(fd, buffer + s.filled, READ_BYTES)) > 0;
	     first = false) {
		/* Or every line of it would be an error of its own. */
		if (first &&
		    memchr(buffer, 0, length < 16 ? (size_t)length : 16)) {
			fail(&s, REPORT_NOT_UTF8, 0);
			return;
		}
		s.filled += (size_t)length;
		scan(&s);
		make_room(&s);
	}

	if (length < 0)
		fail(&s, strerror(errno), 0);
	if (s.place != BETWEEN)
		end_piece(&s, s.filled);
	if (s.array_line && !s.given_up)
		fail(&s, "this array is not closed, so reports may be missing",
		     s.array_line);
	if (!s.outputs)
		fail(&s, "empty: it has no report", 0);
}
