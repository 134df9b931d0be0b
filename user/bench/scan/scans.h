/* SPDX-License-Identifier: MIT */
/* The scans as workloads: their inputs, and each way to do them. */
#ifndef PTRTAG_BENCH_SCAN_SCANS_H
#define PTRTAG_BENCH_SCAN_SCANS_H

#include "bench/trial.h"

/* Those from COMPRESS on have no scheme, and run as WORD32. */
enum scan {
	COUNT_SET,
	FILTER,
	HISTOGRAM,
	SUM_FIELD,
	SUM_INTS,
	PACK,
	COMPRESS,
	DECOMPRESS,
	NR_SCANS
};

/* A layout is a scheme's kind, or this. */
enum {
	WORD32 = PTRTAG_NO_SCHEME,
	NR_LAYOUTS = PTRTAG_LAST_KIND + 1
};

/* Plain loops, with and without a branch on each word; and ptrtag's call. */
enum style {
	BRANCHLESS,
	BRANCHING,
	LIBRARY,
	NR_STYLES
};

#define WANTED_TAG 1
#define SCAN_GRANULE_SHIFT 3

struct scan_input {
	const void *in;
	void *out;
	size_t n;
	struct ptrtag_tagset set;
	struct ptrtag_space space;
	const char *path;
	uint64_t read_correction; /* makes just_read() give the scan's result */
};

struct scan_loops {
	pass_fn *of[NR_LAYOUTS][NR_SCANS][NR_STYLES]; /* some are NULL */
	pass_fn *just_read;
};

extern const struct scan_loops scan_loops;

PTRTAG_BODY struct ptrtag_needs scan_needs(int layout, enum scan scan)
{
	unsigned int wanted = scan == COUNT_SET ? 8 : scan == SUM_INTS ? 2 : 3;

	return (struct ptrtag_needs){
		.tag_bits = layout == PTRTAG_SELF_TAG ? 2 : wanted,
		.align = 8,
		.int_bits = scan == SUM_INTS,
	};
}

PTRTAG_BODY struct ptrtag_scheme scan_scheme(int layout, enum scan scan)
{
	const struct ptrtag_needs needs = scan_needs(layout, scan);

	if (layout == WORD32)
		return ptrtag_scheme32(needs.tag_bits, needs.int_bits);
	return ptrtag_layout((enum ptrtag_kind)layout, &needs);
}

/* NULL if memory ran out, or if the layout cannot run, which @trial then says. */
struct scan_input *make_scan_input(struct trial *trial, int layout,
				   enum scan scan);

/* Adds ptrtag's call on that path, or the reason that it cannot run. */
void add_scan_path(struct trial *trial, const char *path, pass_fn *pass,
		   const struct scan_input *input);

#endif
