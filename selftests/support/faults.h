/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Fault injection. Each run of a job gets one fault, at the first place that
 * has not had one:
 *
 *	for (start_faults(kind); has_more_faults();)
 *		check(RUN(.setup = arm_fault, ...));
 */
#ifndef SELFTESTS_FAULTS_H
#define SELFTESTS_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

enum fault_kind {
	FAULT_ALLOCATION, /* in a program that is linked with failing-malloc.c */
	FAULT_CALL_ENOMEM,
	FAULT_CALL_EIO,
	FAULT_CTRL_C, /* just before a system call */
};

#define FAULTS_FD 100

/* Shared with the job, through FAULTS_FD. */
struct faults {
	uint32_t kind;
	_Atomic uint32_t fired;
	uint32_t nr_places;
	_Atomic int listener;
	uint64_t places[16384];
};

/* Returns false if this kernel, or a sandbox, cannot inject that kind. */
bool start_faults(enum fault_kind kind);
bool has_more_faults(void);
unsigned int faults_so_far(void);

/* Where the last one was: for a system call, its number and which of them. */
const char *last_fault(void);

/* Call it in the job's own process. */
void arm_fault(void);

/* NULL unless this process is a job. */
struct faults *armed_faults(void);
bool should_fail(struct faults *faults, uint64_t place);

/* A real close() frees the descriptor even when it fails; one that we refuse does not. */
extern bool spare_close;

#endif
