/* SPDX-License-Identifier: MIT */
/* Telling the time. */
#ifndef PTRTAG_COMMON_CLOCK_H
#define PTRTAG_COMMON_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

uint64_t monotonic_ns(void);

struct time_text {
	char text[40];
};

/* RFC 3339, in UTC. */
struct time_text utc_text(time_t time);

/* The reverse, in any zone, as a probe writes it or as another tool rewrites it. */
bool parse_time(const char *text, time_t *time);

#endif
