/* SPDX-License-Identifier: MIT */
/*
 * Measuring how wide this process's addresses can be. @windows lists the widths
 * that the architecture has, ascending, and ends with 0. A result of 0 is
 * unknown; any other is one of the windows, and never too small.
 */
#ifndef PTRTAG_LIB_DETECT_WIDTHS_H
#define PTRTAG_LIB_DETECT_WIDTHS_H

/* The narrowest window that holds the addresses this process already has. */
unsigned int ptrtag_window_in_use(const unsigned char *windows);

/* The same if a kernel laid this process out, and 0 if an emulator did. */
unsigned int ptrtag_kernel_window(const unsigned char *windows);

unsigned int ptrtag_measure_max(const unsigned char *windows);
unsigned int ptrtag_measure_default(const unsigned char *windows,
				    unsigned int max);

#endif
