// SPDX-License-Identifier: GPL-2.0
/* The targets that need a fresh process for every sample. */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "targets.h"

#define ROUNDS 401

static double time_it_reports(char *const *argv)
{
	struct run run;

	run_program(argv, &run);
	return strtod(run.output, NULL);
}

/* The two programs report different things, but both name the architecture. */
static double time_of_whole_process(char *const *argv)
{
	struct utsname names;
	struct run run;

	run_program(argv, &run);
	if (uname(&names) || !strstr(run.output, names.machine))
		give_up("%s did not name this architecture", argv[0]);
	return run.wall_ns;
}

double measure_startup(void)
{
	static const char *const links[] = { "first-call-static",
					     "first-call-shared" };
	char ours[PATH_MAX], peer[PATH_MAX];
	struct figure figure = { 0 };

	for_each(link, links)
		compare_programs(&figure, *link, time_it_reports, ROUNDS,
				 (char *[]){ built(ours, *link), NULL },
				 (char *[]){ built(peer, "first-call-peer"),
					     NULL });
	return figure.worst;
}

double measure_probe_command(void)
{
	struct figure figure = { 0 };
	char ours[PATH_MAX];

	compare_programs(&figure, "probe --json", time_of_whole_process, ROUNDS,
			 (char *[]){ built(ours, "static/ptrtag"), "probe",
				     "--json", NULL },
			 (char *[]){ "/usr/bin/lscpu", "--json", NULL });
	return figure.worst;
}
