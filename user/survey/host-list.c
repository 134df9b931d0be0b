// SPDX-License-Identifier: MIT
/*
 * Reading a list of hosts as people keep them: names between blanks, commas or
 * lines, comments, ranges as pdsh and Ansible write them, or an INI inventory.
 * A word is dropped only if it is certainly no host, since a host that is
 * dropped could go missing unnoticed.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/array.h"
#include "expected.h"
#include "host/report.h"
#include "common/not-text.h"

#define MAX_LIST_BYTES (256 << 20)
#define BETWEEN_NAMES " \t,;\"'"
#define DIGITS "0123456789"
#define NO_BREAK_SPACE "\xc2\xa0"

struct list_reader {
	struct expected_hosts *list;
	struct error *error;
	size_t line;
	bool names_no_hosts; /* in an inventory's section of variables or groups */
};

static bool refuse(struct list_reader *r, const char *word, const char *why)
{
	return set_error(r->error, "%s:%zu: \"%.80s\" %s", r->list->source,
			 r->line, word, why);
}

static bool add_name(struct list_reader *r, const char *name)
{
	struct expected_hosts *list = r->list;
	size_t length = strlen(name);

	/* As in "web1.example.org." or "web1:". */
	if (length && strchr(".:", name[length - 1]))
		length--;
	for (size_t i = 0; i < length; i++)
		if (!isalnum((unsigned char)name[i]) &&
		    !strchr("-._:%+[]", name[i]) && isascii(name[i]))
			length = 0;
	if (!length || length > MAX_HOST_NAME)
		return refuse(r, name, "is not a host's name");
	if (list->nr_hosts == MAX_EXPECTED_HOSTS)
		return refuse(r, name,
			      "is past the limit of " TEXT_OF(
				      MAX_EXPECTED_HOSTS) " hosts");
	list->hosts =
		with_room(list->hosts, list->nr_hosts, sizeof(*list->hosts));
	list->hosts[list->nr_hosts++] = (struct expected_host){
		.name = or_out_of_memory(strndup(name, length)), .line = r->line
	};
	return true;
}

/* "web[01-03,07]" or "web[01:03]". Brackets at the start hold an IPv6 address. */
static bool add_names(struct list_reader *r,
		      const char *word) // NOLINT(misc-no-recursion)
{
	const char *open = *word ? strchr(word + 1, '[') : NULL;
	const char *close = open ? strchr(open, ']') : NULL;
	char *item = (char *)open, name[2 * MAX_HOST_NAME];

	if (!open || strlen(word) > MAX_HOST_NAME)
		return add_name(r, word);
	while (close && item < close && (item == open || *item == ',')) {
		int digits = (int)strspn(++item, DIGITS);
		unsigned long first = strtoul(item, &item, 10), last = first;

		if (strchr("-:", *item) && isdigit((unsigned char)item[1]))
			last = strtoul(item + 1, &item, 10);
		if (!digits || last < first ||
		    last - first >= MAX_EXPECTED_HOSTS)
			break;
		for (unsigned long i = 0; i <= last - first; i++) {
			snprintf(name, sizeof(name), "%.*s%0*lu%s",
				 (int)(open - word), word, digits, first + i,
				 close + 1);
			if (!add_names(r, name))
				return false;
		}
		if (item == close)
			return true;
	}
	return refuse(r, word, "has no range such as [01-12,20] or [01:12]");
}

/* A comma inside a range does not end the word. */
static size_t word_length(const char *word)
{
	size_t length = strcspn(word, BETWEEN_NAMES "[");

	while (word[length] == '[') {
		length += strcspn(word + length, " \t]");
		length += strcspn(word + length, BETWEEN_NAMES "[");
	}
	return length;
}

/* "[web]", "[web:vars]" or "[web:children]", alone on its line. */
static bool read_section(struct list_reader *r, const char *line)
{
	const char *rest = line + strcspn(line, ":]");
	size_t length = strcspn(rest, " \t");
	bool of_hosts = *rest == ']' && length == 1;

	if (*line != '[' || rest[length + strspn(rest + length, " \t")] ||
	    !(of_hosts || !strncmp(rest, ":vars]", length) ||
	      !strncmp(rest, ":children]", length)) ||
	    !length)
		return false;
	r->names_no_hosts = !of_hosts;
	return true;
}

static bool read_line(struct list_reader *r, char *line)
{
	for (char *c = line; (c = strstr(c, UTF8_BOM));)
		memset(c, ' ', strlen(UTF8_BOM));
	for (char *c = line; (c = strstr(c, NO_BREAK_SPACE));)
		memset(c, ' ', strlen(NO_BREAK_SPACE));
	line[strcspn(line, "#")] = '\0';
	line += strspn(line, " \t");
	if (read_section(r, line) || r->names_no_hosts ||
	    !strncmp(line, "; ", 2))
		return true;

	for (bool first = true; *(line += strspn(line, BETWEEN_NAMES));
	     first = false) {
		char *word = line;

		line += word_length(word);
		if (*line)
			*line++ = '\0';
		/* An inventory's variables follow the host. */
		if (!first && strchr(word, '='))
			break;
		/* The bullet of a list. */
		if (first && (!strcmp(word, "-") || !strcmp(word, "*")))
			continue;
		if (!add_names(r, without_user(word)))
			return false;
	}
	return true;
}

static bool read_text(struct list_reader *r, char *text)
{
	for (r->line = 1; text; r->line++) {
		char *line = text;

		text = strpbrk(line, "\r\n");
		if (text) {
			bool is_crlf = !strncmp(text, "\r\n", 2);

			*text = '\0';
			text += 1 + is_crlf;
		}
		if (!read_line(r, line))
			return false;
	}
	return r->list->nr_hosts ||
	       set_error(r->error, "%s: it lists no host", r->list->source);
}

/* NULL with an error. */
static char *load_text(int fd, const char *path, struct error *error)
{
	const char *why = NULL;
	size_t size = 0, room = 0;
	char *text = NULL;
	ssize_t got = 1;

	while (got > 0 && !why) {
		if (size == room) {
			room = room ? 2 * room : BUFSIZ;
			text = or_out_of_memory(realloc(text, room + 1));
		}
		got = read(fd, text + size, room - size);
		if (got < 0)
			why = strerror(errno);
		else if (memchr(text + size, 0, (size_t)got))
			why = why_not_text(text, size + (size_t)got) ?:
								       NOT_UTF8;
		else if ((size += (size_t)got) > MAX_LIST_BYTES)
			why = "larger than a list of hosts may be, 256 MiB";
	}
	text[size] = '\0';
	if (!why)
		return text;
	set_error(error, "%s: %s", path, why);
	free(text);
	return NULL;
}

bool read_host_list(struct expected_hosts *list, const char *argument,
		    struct error *error)
{
	struct list_reader reader = { .list = list, .error = error };
	int fd = open_input(argument);
	char *text;
	bool ok;

	*list = (struct expected_hosts){ .source = argument };
	if (fd >= 0) {
		text = load_text(fd, argument, error);
		close(fd);
	} else if ((errno == ENOENT || errno == ENAMETOOLONG) &&
		   !strchr(argument, '/')) {
		list->source = "--expect";
		text = or_out_of_memory(strdup(argument));
	} else {
		return set_error(error, "%s: %s", argument, strerror(errno));
	}
	ok = text && read_text(&reader, text);
	free(text);
	if (ok)
		sort_host_list(list);
	else
		free_host_list(list);
	return ok;
}
