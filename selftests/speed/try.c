// SPDX-License-Identifier: GPL-2.0
/* What forcing high addresses costs, with all of ptrtag's own work, in guest instructions. */
#include <stdlib.h>
#include <string.h>

#include "targets.h"

double measure_try(void)
{
	static char command[] =
		"GUEST_QEMU='-icount shift=0' make -s guest GUEST=x86-6.12-la57"
		" PROGRAM=selftests/speed/programs/forced-interpreters.c </dev/null 2>/dev/null";
	struct figure figure = { 0 };
	struct run run;

	use_all_cpus();
	run_program((char *[]){ "/bin/sh", "-c", command, NULL }, &run);
	for (char *rest = run.output; *rest; rest += strspn(rest, "\n")) {
		const char *name = strsep(&rest, " ");
		double plain = strtod(rest, &rest),
		       forced = strtod(rest, &rest), ratio = plain / forced;

		add_case(&figure, name, forced, plain,
			 (struct estimate){ ratio, ratio, ratio });
	}
	return figure.worst;
}
