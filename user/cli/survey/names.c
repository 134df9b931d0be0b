// SPDX-License-Identifier: MIT
/* --blockers: names alone, for other programs to read. */
#include <ctype.h>
#include <string.h>

#include "render.h"
#include "survey/groups.h"

/* Only as in host:22, or in an IPv6 address. Ansible splits at any other. */
static bool has_plain_colons(const char *name)
{
	const char *rest = strchrnul(name, ':');

	return !rest[strspn(rest, ":.0123456789abcdefABCDEF")];
}

/* The two bytes of a control code from U+0080 on, or of a no-break space. */
static bool starts_control(const unsigned char *c)
{
	return c[0] == 0xc2 && c[1] <= 0xa0;
}

static bool is_plain(const unsigned char *name, size_t i,
		     const char *punctuation)
{
	if (name[i] >= 0x80)
		return !starts_control(name + i) &&
		       !(i && starts_control(name + i - 1));
	if (!i && name[i] == '-')
		return false; /* it would be taken for an option */
	return isalnum(name[i]) || strchr(punctuation, name[i]);
}

struct printable inert_name(const char *name)
{
	const char *punctuation = has_plain_colons(name) ? "._-:" : "._-";
	const unsigned char *bytes = (const unsigned char *)name;
	struct printable inert;
	char *to = inert.text, *end = to + sizeof(inert.text) - sizeof("\\xNN");

	for (size_t i = 0; name[i] && to < end; i++) {
		if (is_plain(bytes, i, punctuation))
			*to++ = name[i];
		else
			to += sprintf(to, "\\x%02x", bytes[i]);
	}
	*to = '\0';
	return inert;
}

static struct host_group listed_hosts(const struct survey *survey)
{
	return GROUP(survey->since ? BLOCKS_SINCE : BLOCKS, 0);
}

bool warn_of_unlisted_blockers(const struct survey *survey)
{
	const struct host *nameless = NULL, *odd = NULL;

	for_each_host(host, survey->fleet) {
		if (!is_in_group(survey, host, GROUP(BLOCKS, 0)))
			continue;
		if (!*host->name)
			nameless = nameless ?: host;
		else if (strcmp(host->name, inert_name(host->name).text) != 0)
			odd = odd ?: host;
	}
	if (odd)
		warn("%s:%zu: this is no plain host name, so parts of it are written as \\xNN",
		     odd->origin.file, odd->origin.line);
	if (nameless)
		warn("%s:%zu: this host blocks, but has no name to list; --expect can give it one",
		     nameless->origin.file, nameless->origin.line);
	return nameless;
}

void render_blockers(FILE *out, const struct survey *survey)
{
	json_t *listed = json_object();

	for_each_host(host, survey->fleet) {
		if (!*host->name ||
		    !is_in_group(survey, host, listed_hosts(survey)) ||
		    json_object_get(listed, host->name))
			continue;
		if (host->namesakes > 1)
			require_memory(!json_object_set_new_nocheck(
				listed, host->name, json_true()));
		fprintf(out, "%s\n", inert_name(host->name).text);
	}
	json_decref(listed);
}
