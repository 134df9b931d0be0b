/* SPDX-License-Identifier: GPL-2.0 */
/* The speed targets: each is a peer's time divided by ours. */
#ifndef SELFTESTS_SPEED_TARGETS_H
#define SELFTESTS_SPEED_TARGETS_H

#include <limits.h>

#include "bench/trial.h"

/* Where `make targets` built the programs that are measured. */
extern const char *programs_directory;

struct figure {
	double worst, sum_of_logs;
	unsigned int cases;
};

/* Also shows the case on stderr. Times are in nanoseconds. */
void add_case(struct figure *figure, const char *name, double ours, double peer,
	      struct estimate speedup);
double geometric_mean(struct figure figure);

void run_or_give_up(struct trial *trial);

/* The fastest of those that are not NULL, found in a run of its own. */
pass_fn *fastest(pass_fn *const *passes, size_t n, const void *input);

/* Runs and frees @trial. Its baseline is the peer, and each other variant a case. */
void measure_trial(struct figure *figure, struct trial *trial);

/* The same for workloads of ptrtag bench, less the variant @except. */
struct figure measure_workloads(const char *pattern, const char *except);

struct run {
	double wall_ns;
	long peak_kib;
	char output[1 << 14];
};

typedef double timer_fn(char *const *argv);

/* Its output must fit a pipe. */
void run_program(char *const *argv, struct run *run);
timer_fn wall_time;
void compare_programs(struct figure *figure, const char *name, timer_fn *timer,
		      size_t rounds, char *const *ours, char *const *peer);

/* The path of something in programs_directory. */
char *built(char path[PATH_MAX], const char *name);

/* Undoes the pinning, for the rest of this target. */
void use_all_cpus(void);

PRINTF_LIKE(1) _Noreturn void give_up(const char *format, ...);

double measure_startup(void);
double measure_probe_command(void);
double measure_value_vm(void);
double measure_value_debug(void);
double measure_atomic(void);
double measure_specialised(void);
double measure_generic(void);
double measure_double(void);
double measure_pool_alloc(void);
double measure_pool_tree(void);
double measure_pool_hash(void);
double measure_pool_lookup(void);
double measure_pool_limit(void);
double measure_pool_threads(void);
double measure_pool_memory(void);
double measure_pool_peak(void);
double measure_scan_short(void);
double measure_scan_long(void);
double measure_count(void);
double measure_filter(void);
double measure_gather(void);
double measure_reduce(void);
double measure_stream(void);
double measure_batch(void);
double measure_batch_skewed(void);
double measure_batch_short(void);
double measure_hot_first(void);
double measure_survey(void);
double measure_trace(void);
double measure_try(void);
double measure_inspect_code(void);
double measure_survey_scale(void);
double measure_shared_library(void);

#endif
