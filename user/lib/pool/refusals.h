/* SPDX-License-Identifier: MIT */
/*
 * Naming the limit behind a refusal. Each call writes @error, a pool's, sets
 * errno, and returns it negated.
 */
#ifndef PTRTAG_LIB_POOL_REFUSALS_H
#define PTRTAG_LIB_POOL_REFUSALS_H

#include "../util.h"

PRINTF_LIKE(3)
int ptrtag_pool_refuse(char *error, int code, const char *format, ...);

int ptrtag_reservation_refused(char *error, uint64_t bytes);
int ptrtag_hugetlb_refused(char *error, uint64_t bytes, size_t huge_page);
int ptrtag_commit_refused(char *error, uint64_t bytes);
int ptrtag_lock_refused(char *error, uint64_t bytes);

/*
 * Returns 0 if the machine and the cgroup have that much memory. Touching more would wake the
 * OOM killer.
 */
int ptrtag_check_fits_memory(char *error, uint64_t bytes);

#endif
