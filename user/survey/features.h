/* SPDX-License-Identifier: MIT */
/* The features whose spread a survey shows. */
#ifndef PTRTAG_SURVEY_FEATURES_H
#define PTRTAG_SURVEY_FEATURES_H

#include "host/report.h"

struct feature {
	const char *name;
	enum fact_id fact; /* NR_FACTS for addresses above the default window */
	enum use use;
};

/* The first is the one that is no fact. */
#define NR_FEATURES 5
extern const struct feature features[NR_FEATURES];

enum ptrtag_state feature_state(const struct feature *feature,
				const struct ptrtag_facts *facts);

#endif
