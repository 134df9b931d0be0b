// SPDX-License-Identifier: MIT
#include <string.h>

#include "clock.h"

uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

struct time_text utc_text(time_t time)
{
	struct time_text out = { "" };
	struct tm utc;

	if (gmtime_r(&time, &utc))
		strftime(out.text, sizeof(out.text), "%Y-%m-%dT%H:%M:%SZ",
			 &utc);
	return out;
}

bool parse_time(const char *text, time_t *time)
{
	struct tm parts = { 0 };
	long offset;

	text = strptime(text, "%Y-%m-%dT%H:%M:%S", &parts) ?:
		       strptime(text, "%Y-%m-%d %H:%M:%S", &parts);
	if (text && *text == '.')
		text += 1 + strspn(text + 1, "0123456789");
	text = text ? strptime(text, "%z", &parts) : NULL;
	offset = parts.tm_gmtoff;
	*time = timegm(&parts) - offset;
	return text && !*text;
}
