/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of workloads.h. */
#ifndef SELFTESTS_WORKLOAD_NAMES_H
#define SELFTESTS_WORKLOAD_NAMES_H

/* clang-format off */
/* With each, the size of pool that the tests allow it, in hundredths of what lives. */
#define EACH_WORKLOAD(row)                                                 \
	row(shifting_sizes, 125) row(survivors, 150) row(growing_strings, 125) \
	row(growing_buffers, 150) row(small_churn, 150) row(large_churn, 150)  \
	row(short_threads, 0) row(handing_over, 0) row(handing_over_many_sizes, 50) \
	row(creeping_sizes, 200)
/* clang-format on */

#endif
