/* SPDX-License-Identifier: MIT */
/* A report: the worst that an ordinary native process may meet on a host. */
#ifndef PTRTAG_HOST_REPORT_H
#define PTRTAG_HOST_REPORT_H

#include <jansson.h>

#include "common/clock.h"
#include "lib/facts.h"
#include "common/error.h"
#include "usage.h"

#define REPORT_FORMAT 1
#define LARGEST_EXACT_NUMBER BIT(53)
#define REPORT_MAX_BYTES (1 << 20)
#define REPORT_TOO_LARGE "larger than a report may be, 1048576 bytes"

struct report {
	char host[256];
	char time[40];
	char kernel[256];
	bool module;
	struct sourced_facts found;
	/* Where the two disagree, what each of them said. */
	bool disputed[NR_HOST_FACTS];
	struct ptrtag_facts by_module, by_experiment;
	struct usage usage;
};

/* With @try_abis it starts children, to try x32 and ia32; no choice depends on them. */
void report_this_host(struct report *report, bool try_abis);

/* Checks the module's facts against those in @report, and adds the rest. */
void report_merge_module(struct report *report,
			 const struct ptrtag_facts *module);

/* Widens heap_tag_mask to cover what the other facts imply. */
void report_imply_heap_tags(struct ptrtag_facts *facts);

json_t *report_to_json(const struct report *report);
json_t *fact_to_json(const struct ptrtag_facts *facts, enum fact_id id);
json_t *usage_to_json(const struct usage *usage);

/* On failure, the host's name is set if it could be read. */
bool report_from_json(struct report *report, const json_t *json,
		      struct error *error);

/* The JSON object at the start of some text, read as a report. */
struct parsed_object {
	const char *text;
	size_t length;

	size_t used; /* bytes, to the object's end or past the syntax error */
	bool is_json, has_format, is_report;
	json_error_t syntax; /* unless it is JSON */
	struct error error; /* if it is JSON, and no report */
	struct report report; /* even then, the host is set if it could be read */
};

/* Takes @object's text and length, and sets the rest. Thread-safe. */
void parse_object(struct parsed_object *object);

/* "-" is standard input, here and below. */
int open_input(const char *path);
bool report_load(struct report *report, const char *path, struct error *error);

#endif
