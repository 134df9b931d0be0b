// SPDX-License-Identifier: MIT
/* Stands in for libbpf/, in a build with WITH_BPF=n. */
#include <stdlib.h>

#include "trace.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static bool absent(struct error *error)
{
	return set_error(
		error,
		"this ptrtag was built without BPF (WITH_BPF=n), which is for x86-64 and arm64");
}

bool take_census(struct census *census, const struct ptrtag_facts *host,
		 struct error *error)
{
	return absent(error);
}

struct tracer *start_tracer(const struct trace_options *options,
			    const struct ptrtag_facts *host,
			    struct error *error)
{
	absent(error);
	return NULL;
}

/* The rest need a tracer, which nobody can have. */

bool tracer_follow(struct tracer *tracer, int pidfd, struct error *error)
{
	abort();
}

int tracer_fd(const struct tracer *tracer)
{
	abort();
}

void tracer_show_some(struct tracer *tracer)
{
	abort();
}

struct losses stop_tracer(struct tracer *tracer)
{
	abort();
}

// NOLINTEND(misc-unused-parameters)
