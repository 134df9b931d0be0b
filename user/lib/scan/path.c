// SPDX-License-Identifier: MIT
/* Which path this CPU gets. It is found at the first scan, not at start-up. */
#include <stdatomic.h>
#include <string.h>

#include "path.h"

static const struct scan_path *const best_first[] = {
#if defined(HAVE_X86_PATHS)
	&ptrtag_avx512_path,
	&ptrtag_avx2_path,
#elif defined(HAVE_NEON_PATH)
	&ptrtag_neon_path,
#endif
	&ptrtag_portable_path,
};

#ifdef HAVE_X86_PATHS
#include <cpuid.h>

#define SAVES_YMM 0x06
#define SAVES_ZMM 0xe6

static bool has_all(unsigned int bits, unsigned int wanted)
{
	return (bits & wanted) == wanted;
}

/* An index into best_first. */
static size_t ask_cpu(void)
{
	unsigned int eax, ebx, ecx, edx, saved;

	if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) ||
	    !has_all(ecx, bit_OSXSAVE | bit_POPCNT) ||
	    !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx))
		return 2;
	__asm__("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
	if (!has_all(saved, SAVES_YMM) ||
	    !has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2))
		return 2;
	return !has_all(saved, SAVES_ZMM) ||
	       !has_all(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ |
				     bit_AVX512VL);
}
#else
static size_t ask_cpu(void)
{
	return 0;
}
#endif

static size_t best_index(void)
{
	static atomic_size_t plus_one;

	if (!plus_one)
		plus_one = ask_cpu() + 1;
	return plus_one - 1;
}

static const struct scan_path undecided;
const struct scan_path *_Atomic ptrtag_chosen_path = &undecided;

static const struct scan_path *current(void)
{
	const struct scan_path *path = &undecided;

	if (ptrtag_chosen_path == path)
		atomic_compare_exchange_strong(&ptrtag_chosen_path, &path,
					       best_first[best_index()]);
	return ptrtag_chosen_path;
}

static size_t first_count(const struct ptrtag_reader_ *reader,
			  const void *words, size_t size, size_t n,
			  const struct ptrtag_tagset *set)
{
	return current()->count(reader, words, size, n, set);
}

static size_t first_filter(const struct ptrtag_reader_ *reader,
			   const void *words, size_t size, size_t n,
			   const struct ptrtag_tagset *set, void *out)
{
	return current()->filter(reader, words, size, n, set, out);
}

static uint64_t first_sum_field(const struct ptrtag_reader_ *reader,
				const void *words, size_t size, size_t n,
				const struct ptrtag_tagset *set, uintptr_t base,
				unsigned int shift)
{
	return current()->sum_field(reader, words, size, n, set, base, shift);
}

static const struct scan_path undecided = { .count = first_count,
					    .filter = first_filter,
					    .sum_field = first_sum_field };

const struct scan_path *ptrtag_vector_path(void)
{
	const struct scan_path *path = current();

	return path == &ptrtag_portable_path ? NULL : path;
}

const char *ptrtag_scan_path(void)
{
	return current()->name;
}

int ptrtag_scan_force(const char *path)
{
	for (size_t i = best_index(); i < ARRAY_SIZE(best_first); i++) {
		if (!path || !strcmp(path, best_first[i]->name)) {
			ptrtag_chosen_path = best_first[i];
			return 0;
		}
	}
	return fail_with(ENOTSUP);
}
