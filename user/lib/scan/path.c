// SPDX-License-Identifier: MIT
/* Which path this CPU gets. It is found at the first scan, not at start-up. */
#include <stdatomic.h>
#include <string.h>

#include "path.h"

static const struct scan_path portable_path = { .sets.fewest_words = SIZE_MAX,
						.name = "portable" };

static const struct scan_path *const best_first[] = {
#if defined(HAVE_X86_PATHS)
	&ptrtag_avx512_path,
	&ptrtag_avx2_path,
#elif defined(HAVE_NEON_PATH)
	&ptrtag_neon_path,
#endif
	&portable_path,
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

const struct ptrtag_set_scans_ *ptrtag_set_scans_in_use_;

const struct ptrtag_set_scans_ *ptrtag_find_set_scans_(void)
{
	const struct ptrtag_set_scans_ *best = &best_first[best_index()]->sets,
				       *forced = NULL;

	return __atomic_compare_exchange_n(&ptrtag_set_scans_in_use_, &forced,
					   best, false, __ATOMIC_RELAXED,
					   __ATOMIC_RELAXED) ?
		       best :
		       forced;
}

static const struct scan_path *current(void)
{
	return (const struct scan_path
			*)(__atomic_load_n(&ptrtag_set_scans_in_use_, __ATOMIC_RELAXED) ?:
				   ptrtag_find_set_scans_());
}

const struct scan_path *ptrtag_vector_path(void)
{
	const struct scan_path *path = current();

	return path == &portable_path ? NULL : path;
}

const char *ptrtag_scan_path(void)
{
	return current()->name;
}

int ptrtag_scan_force(const char *path)
{
	for (size_t i = best_index(); i < ARRAY_SIZE(best_first); i++) {
		if (!path || !strcmp(path, best_first[i]->name)) {
			__atomic_store_n(&ptrtag_set_scans_in_use_,
					 &best_first[i]->sets,
					 __ATOMIC_RELAXED);
			return 0;
		}
	}
	return fail_with(ENOTSUP);
}
