// SPDX-License-Identifier: GPL-2.0
/* What tracing costs, in guest instructions: emulated time would mean nothing. */
#include <stdlib.h>

#include "targets.h"

static void measure_guest(struct figure *figure, const char *guest)
{
	static const char *const loops[] = { "syscall", "mmap" };
	double counts[2][2];
	char text[256];
	FILE *output;

	snprintf(
		text, sizeof(text),
		"GUEST_QEMU='-icount shift=0' make -s guest GUEST=%s PROGRAM=selftests/speed/programs/traced-loops.c",
		guest);
	output = popen(text, "re"); // NOLINT(cert-env33-c): a fixed command
	for_each(run, counts) {
		char *second;

		if (!output || !fgets(text, sizeof(text), output))
			give_up("%s printed no counts", guest);
		(*run)[0] = strtod(text, &second);
		(*run)[1] = strtod(second, NULL);
	}
	while (fgets(text, sizeof(text), output))
		;
	if (pclose(output))
		give_up("tracing failed in %s", guest);

	for (size_t i = 0; i < ARRAY_SIZE(loops); i++) {
		double ratio = counts[0][i] / counts[1][i];

		snprintf(text, sizeof(text), "%s/%s", guest, loops[i]);
		add_case(figure, text, counts[1][i], counts[0][i],
			 (struct estimate){ ratio, ratio, ratio });
	}
}

double measure_trace(void)
{
	static const char *const guests[] = { "x86-6.1", "x86-6.12-la57",
					      "arm64-6.1-a53",
					      "arm64-6.12-max" };
	struct figure figure = { 0 };

	use_all_cpus();
	for_each(guest, guests)
		measure_guest(&figure, *guest);
	return figure.worst;
}
