/* SPDX-License-Identifier: MIT */
/* How many processes on a host use each feature. */
#ifndef PTRTAG_HOST_USAGE_H
#define PTRTAG_HOST_USAGE_H

#include <linux/types.h>

#include "../../bpf/events.h"
#include "lib/util.h"

struct usage {
	bool counted;
	unsigned int processes;
	unsigned int of[NR_USES];
};

static inline const char *use_name(enum use use)
{
#define USE_NAME(id, name) name,
	static const char *const names[] = { EACH_USE(USE_NAME) };

	return names[use];
}

#endif
