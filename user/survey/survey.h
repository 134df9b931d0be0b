/* SPDX-License-Identifier: MIT */
/* What a fleet allows, and who holds it back. */
#ifndef PTRTAG_SURVEY_SURVEY_H
#define PTRTAG_SURVEY_SURVEY_H

#include <time.h>

#include "elf/fit.h"
#include "fleet.h"
#include "report/choice.h"

#define TAG_WIDTHS 65

/* For one class, or several together. */
struct allowance {
	enum ptrtag_kind
		scheme; /* the fastest that is safe for the needs, or 0 */
	int max_tag_bits; /* beside the other needs; negative if even 0 is too many */
};

struct finding {
	uint16_t safe[TAG_WIDTHS]; /* by tag width, a bit for each safe kind */
	struct allowance alone;
	size_t step; /* the one that drops this class, from 1; or 0 */
	enum ptrtag_kind blamed_scheme;
	struct ptrtag_verdict
		blame; /* why that scheme cannot give it one more bit */
	struct fit fit; /* of the binary, if there is one */
};

/* Dropping the fewest further hosts that gains a tag bit. */
struct step {
	size_t nr_hosts;
	struct allowance rest;
};

/* Needs that are put to the fleet: the options', or a declaration's with those applied. */
struct demand {
	struct ptrtag_needs needs;
	uint32_t kinds; /* that the program can use */
	struct allowance all;
};

enum conclusion {
	NOTHING_ASKED,
	SAFE,
	UNSAFE,
	UNDECIDED, /* for the binary, on some host */
	INCOMPLETE,
};

struct ages {
	const struct host *oldest, *newest; /* NULL if no report has a time */
	time_t oldest_time, newest_time;
	size_t nr_undated;
};

struct survey {
	/* The question. */
	const struct fleet *fleet;
	struct demand demands[MAX_DECLARATIONS]; /* at least one */
	size_t nr_demands;
	/* A binary that chooses at run time needs no scheme in common. */
	bool needs_one_scheme;
	const struct binary *binary; /* may be NULL */
	const char *binary_path;

	/* The answer. The hardest demand is then first, and the rest is about it. */
	enum conclusion conclusion;
	struct finding *findings; /* one for each class; to be freed */
	struct step steps[TAG_WIDTHS];
	size_t nr_steps;
	struct alternative offers[MOST_OFFERS]; /* if it asks nothing */
	size_t nr_offers;
	size_t outlooks[NR_OUTLOOKS]; /* of the binary, in hosts */
	struct ages ages;
};

void draw_conclusions(struct survey *survey);

static inline const struct finding *finding_of(const struct survey *survey,
					       const struct host_class *class)
{
	return &survey->findings[class->index];
}

struct feature {
	const char *name;
	enum fact_id fact; /* NR_FACTS for addresses above the window */
	enum use use;
};

#define NR_FEATURES 5
extern const struct feature features[NR_FEATURES];

enum ptrtag_state feature_state(const struct feature *feature,
				const struct ptrtag_facts *facts);

#endif
