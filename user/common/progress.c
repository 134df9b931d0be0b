// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <unistd.h>

#include "clock.h"
#include "printable.h"
#include "progress.h"

#define INTERVAL_NS 200000000
#define CLEAR_LINE "\r\033[K"
/* A long name is then cut by the terminal, and stays on its line. */
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

static bool is_shown;

void show_progress(const char *name)
{
	static uint64_t last_ns;
	static size_t count;
	uint64_t now = monotonic_ns();

	last_ns = count++ ? last_ns : now;
	if (now - last_ns < INTERVAL_NS)
		return;
	last_ns = now;
	is_shown = isatty(STDERR_FILENO);
	if (is_shown)
		fprintf(stderr, CLEAR_LINE WRAP_OFF "%zu files: %s" WRAP_ON,
			count, printable(name).text);
}

void clear_progress(void)
{
	if (is_shown)
		fputs(CLEAR_LINE, stderr);
	is_shown = false;
}
