/* SPDX-License-Identifier: MIT */
/* program.c for each x86 ABI, embedded, so that one ptrtag carries them all. */
#ifndef PTRTAG_BENCH_ABI_IMAGES_H
#define PTRTAG_BENCH_ABI_IMAGES_H

#define NR_ABI_IMAGES 3

struct abi_image {
	const char *name;
	const char *start, *end; /* NULL on other architectures */
	const char *why_it_may_not_run;
};

extern const struct abi_image abi_images[NR_ABI_IMAGES];

#endif
