/* SPDX-License-Identifier: MIT */
/* One file's verdict on one host, and the two ways to show it. */
#ifndef PTRTAG_CLI_INSPECT_RECORD_H
#define PTRTAG_CLI_INSPECT_RECORD_H

#include "host/report.h"
#include "verdict/verdict.h"

/* Without --all, so many places are listed for each piece of evidence. */
#define PLACES_SHOWN 3

struct record {
	const struct linked_program *linked;
	const struct report *host;
	bool names_host; /* as there are several */
	bool shows_all;
	struct ptrtag_facts facts; /* as its process would find them */
	struct verdict verdict;
	char *try_line; /* NULL unless it is at risk */
};

/* @shown has the files whose evidence was printed before, and gains these. */
void print_record(const struct record *record, json_t *shown);
json_t *record_to_json(const struct record *record);

/* The command that would show whether it breaks. To be freed. */
char *suggest_try(const struct record *record, enum host_place place,
		  const char *root);

static inline bool shows(const struct site *site,
			 const struct assumption *assumption)
{
	return assumption->nr_sites && site->kept == assumption->value &&
	       site->sign_extended == assumption->sign_extended;
}

#endif
