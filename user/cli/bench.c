// SPDX-License-Identifier: MIT
/* The benchmarks are a program of their own, so that fleet hosts need not carry them. */
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"

#define BENCH_PROGRAM "ptrtag-bench"

/* It lies beside this program, whatever link that was started through. */
static int run(int argc, char **argv)
{
	char path[PATH_MAX + sizeof(BENCH_PROGRAM)] = "";

	(void)argc;
	if (readlink("/proc/self/exe", path, PATH_MAX) < 0)
		snprintf(path, PATH_MAX, "%s", program_invocation_name);
	memcpy(basename(path), BENCH_PROGRAM, sizeof(BENCH_PROGRAM));
	argv[0] = path;
	execvp(path, argv);
	die("bench needs the program %s: %s; make builds it beside ptrtag, so copy or install both",
	    path, strerror(errno));
}

const struct command bench_command = { BENCH_USAGE, .run = run };
