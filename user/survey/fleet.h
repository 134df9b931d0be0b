/* SPDX-License-Identifier: MIT */
/* Many reports, in the order read. Hosts with the same facts form a class. */
#ifndef PTRTAG_SURVEY_FLEET_H
#define PTRTAG_SURVEY_FLEET_H

#include <obstack.h>

#include "host/report.h"

#define MAX_CLASSES 10000

struct origin {
	const char *file;
	size_t line; /* 0 for the file as a whole */
};

/* The file of every host that --host names. */
extern const char named_hosts_origin[];

struct host {
	const char *name, *kernel, *time;
	struct origin origin;
	struct host_class *class;
	struct usage usage;
	uint32_t disputed; /* a bit for each fact */
	uint32_t namesakes; /* how many reports have this name, this one included */
	bool module, first_of_name;
};

struct host_class {
	struct ptrtag_facts facts;
	size_t index; /* in classes[] */
	size_t nr_hosts, first_host;
};

enum failure_kind {
	FAILURE_BAD_REPORT,
	FAILURE_MISSING_HOST,
	FAILURE_STRAY, /* no report at all, though it may be in the place of one */
};

struct failure {
	enum failure_kind kind;
	struct origin origin;
	const char *host; /* "" if it is not known */
	const char *why;
};

struct fleet {
	struct host *hosts;
	struct failure *failures;
	struct host_class *
		classes[MAX_CLASSES]; /* the largest first, once it is closed */
	size_t nr_hosts, nr_failures, nr_classes;
	size_t nr_expected, nr_missing; /* hosts; both are 0 without a list */
	size_t nr_passed_over; /* strays that do no harm; they follow the failures */

	void *class_tree;
	struct obstack storage;
};

#define NO_REPORT "no report" /* the why of a missing host */

#define for_each_host(host, fleet)                     \
	for (const struct host *host = (fleet)->hosts; \
	     host < (fleet)->hosts + (fleet)->nr_hosts; host++)

/* An order, as for qsort(), of two struct ptrtag_facts or two classes. */
int compare_facts(const void *a, const void *b);

/* All of these exit if memory runs out. */
void fleet_open(struct fleet *fleet);
const char *fleet_keep(struct fleet *fleet, const char *text);
void fleet_add(struct fleet *fleet, const struct report *report,
	       const char *name, struct origin origin);
void fleet_fail(struct fleet *fleet, enum failure_kind kind,
		struct origin origin, const char *host, const char *why);

/*
 * Orders the classes, and finds the hosts that share a name. If every expected
 * host has a report, strays stand for none, and are passed over.
 */
void fleet_close(struct fleet *fleet);
void fleet_free(struct fleet *fleet);

#endif
