// SPDX-License-Identifier: MIT
/* Stands in for libbpf/, where it cannot be built. */
#include <stdlib.h>

#include "trace.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static bool absent(struct problem *problem)
{
	return complain(
		problem,
		"this ptrtag was built without BPF, which takes x86-64 or arm64, libbpf, clang and bpftool");
}

bool take_census(struct census *census, const struct ptrtag_facts *host,
		 struct problem *problem)
{
	return absent(problem);
}

struct tracer *start_tracer(const struct trace_options *options,
			    const struct ptrtag_facts *host,
			    struct problem *problem)
{
	absent(problem);
	return NULL;
}

/* The rest need a tracer, which nobody can have. */

bool tracer_follow(struct tracer *tracer, int pidfd, struct problem *problem)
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
