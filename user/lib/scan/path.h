/* SPDX-License-Identifier: MIT */
/*
 * A path. Its functions work as the loops of scan-core.h. The first three take any
 * length from PTRTAG_FEWEST_FOR_SETS_ up. The rest take a whole number of blocks,
 * and the portable path has none of them.
 */
#ifndef PTRTAG_LIB_SCAN_PATH_H
#define PTRTAG_LIB_SCAN_PATH_H

#include "../util.h"

/* Every path keeps so many partial sums, so that all round alike. */
#define DOUBLE_SUMS 32

/* As much of a scheme as @reader has. */
static inline __attribute__((always_inline)) struct ptrtag_scheme
scheme_of(const struct ptrtag_reader_ *reader)
{
	return (struct ptrtag_scheme){ .kept = reader->kept,
				       .tag_mask = reader->tag_mask,
				       .ptr_test = reader->ptr_test,
				       .ptr_mark = reader->ptr_mark,
				       .tag_shift = reader->tag_shift,
				       .ptr_shift = reader->ptr_shift };
}

struct scan_path {
	const char *name;
	size_t block; /* elements; a power of two */
	size_t (*count)(const struct ptrtag_reader_ *reader, const void *words,
			size_t size, size_t n, const struct ptrtag_tagset *set);
	size_t (*filter)(const struct ptrtag_reader_ *reader, const void *words,
			 size_t size, size_t n, const struct ptrtag_tagset *set,
			 void *out);
	uint64_t (*sum_field)(const struct ptrtag_reader_ *reader,
			      const void *words, size_t size, size_t n,
			      const struct ptrtag_tagset *set, uintptr_t base,
			      unsigned int shift);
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
	ptrtag_neon_path, ptrtag_portable_path;

/* Until the first scan, it is a path whose functions find the right one. */
extern const struct scan_path *_Atomic ptrtag_chosen_path
	__attribute__((visibility("hidden")));

/* NULL for the portable loops. */
const struct scan_path *ptrtag_vector_path(void);

#endif
