/* SPDX-License-Identifier: MIT */
/*
 * A path. Its functions work as the loops of scan-core.h, and most take a whole number
 * of blocks. The portable path has none: it leaves the work to those loops.
 */
#ifndef PTRTAG_LIB_SCAN_PATH_H
#define PTRTAG_LIB_SCAN_PATH_H

#include "../util.h"

/* Every path keeps so many partial sums, so that all round alike. */
#define DOUBLE_SUMS 32

struct scan_path {
	struct ptrtag_set_scans_
		sets; /* first, so that its address is the path's */
	const char *name;
	size_t block; /* elements; a power of two */
	void (*histogram)(const struct ptrtag_scheme *s, const void *words,
			  size_t size, size_t n, size_t *counts);
	void (*sum_ints)(const struct ptrtag_scheme *s, const void *words,
			 size_t size, size_t n, struct ptrtag_sum_ *sum);
	/* Word i goes into sums[i % DOUBLE_SUMS], and @n is a multiple of that. */
	void (*sum_doubles)(const struct ptrtag_scheme *s,
			    const ptrtag_word *words, size_t n, double *sums);
	/* These two stop before a block that has a bad element. */
	size_t (*pack)(const struct ptrtag_scheme *s, const void *pointers,
		       size_t size, size_t n, uintptr_t tag, void *out);
	size_t (*compress)(struct ptrtag_space space, void *const *pointers,
			   size_t n, ptrtag_ref *out);
	/* With @stream, @out is aligned to 64 bytes and bypasses the cache. */
	void (*decompress)(struct ptrtag_space space, const ptrtag_ref *refs,
			   size_t n, void **out, bool stream);
	/* Any @n. Returns how many have @tag; @rest may be @words. */
	size_t (*partition)(const struct ptrtag_scheme *s,
			    const ptrtag_word *words, size_t n, uintptr_t tag,
			    ptrtag_word *with_tag, ptrtag_word *rest);
};

#if __SIZEOF_POINTER__ == 8 && defined(__x86_64__)
#define HAVE_X86_PATHS
#elif __SIZEOF_POINTER__ == 8 && defined(__AARCH64EL__)
#define HAVE_NEON_PATH
#endif

extern const struct scan_path ptrtag_avx512_path, ptrtag_avx2_path,
	ptrtag_neon_path;

/* NULL for the portable loops. */
const struct scan_path *ptrtag_vector_path(void);

#endif
