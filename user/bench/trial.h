/* SPDX-License-Identifier: MIT */
/* A trial: several variants of the same work, measured against each other. */
#ifndef PTRTAG_BENCH_TRIAL_H
#define PTRTAG_BENCH_TRIAL_H

#include "meter.h"
#include "stats.h"

#define MAX_VARIANTS 24

/* One pass over the input. All variants must return the same checksum. */
typedef uint64_t pass_fn(const void *input);

struct variant {
	const char *name;
	pass_fn *pass; /* NULL if it cannot run here */
	const void *input;
	void (*enter)(
		const void *input); /* if set, runs untimed before passes */
	bool in_child; /* each pass has a fresh process: see checkpoint.h */
	char why_not[sizeof(((struct ptrtag_verdict *)0)->reason)];

	/* Results. Samples are for one pass, and there is one for each round. */
	uint64_t passes_per_sample;
	struct sample *samples;
	struct sample median;
	struct estimate ratio; /* of its time to the baseline's */
};

struct trial {
	char name[64]; /* group/workload */
	const char *about;
	size_t items; /* that one pass handles */
	size_t nodes; /* that its memory is divided by; 0 if that is not measured */
	size_t rounds;
	const char *wanted; /* a pattern for variants; NULL for all */
	struct variant variants[MAX_VARIANTS]; /* the first is the baseline */
	size_t nr_variants;
	struct block *blocks;
	size_t bytes;
	bool out_of_memory;
};

/* Zeroed memory, aligned to a cache line, that lives as long as the trial. */
void *trial_alloc(struct trial *trial, size_t count, size_t size);
void trial_free(struct trial *trial);

/* A shell pattern, which may stop at a hyphen: "count" takes "count-10k". */
bool name_matches(const char *pattern, const char *name);

/* The first variant is always wanted. Adding one that is not does nothing. */
bool trial_wants(const struct trial *trial, const char *name);
void trial_add_variant(struct trial *trial, const struct variant *variant);
void trial_add(struct trial *trial, const char *name, pass_fn *pass,
	       const void *input);
void trial_add_child(struct trial *trial, const char *name, pass_fn *pass,
		     const void *input);
void trial_skip(struct trial *trial, const char *name, const char *why);

#define TOO_LITTLE_MEMORY "its inputs need more memory than can be spared"

/* Frees the inputs, and leaves one variant, which says why nothing ran. */
void trial_skip_all(struct trial *trial, const char *why);

/* Called before each sample. It returns false to stop the trial. */
typedef bool progress_fn(const struct trial *trial, size_t rounds_done);

/* Fails if two results differ, or it is stopped. Without a baseline, it runs nothing. */
bool trial_run(struct trial *trial, struct meter *meter, progress_fn *progress,
	       struct error *error);

#endif
