/* SPDX-License-Identifier: MIT */
/* Attributes and bit helpers for the other headers. */
#ifndef PTRTAG_BASE_H
#define PTRTAG_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define PTRTAG_API extern "C" __attribute__((visibility("default")))
#define PTRTAG_VARIABLE_ PTRTAG_API
#define PTRTAG_ZERO_ {}
#else
#define PTRTAG_API __attribute__((visibility("default")))
#define PTRTAG_VARIABLE_ extern PTRTAG_API
#define PTRTAG_ZERO_ { 0 }
#endif
/* clang-format on */

/*
 * Inlining is forced, so that a constant scheme is simplified away even in a
 * large function.
 */
#ifdef __OPTIMIZE__
#define PTRTAG_HELPER_ static inline __attribute__((always_inline))
#else
#define PTRTAG_HELPER_ static inline
#endif

/* The library defines this, to export each of these operations as a symbol. */
#ifndef PTRTAG_INLINE
#define PTRTAG_INLINE PTRTAG_HELPER_
#endif

/* -DPTRTAG_DEBUG checks preconditions; otherwise the optimiser may use some. */
#ifdef PTRTAG_DEBUG
#include <assert.h>
#define PTRTAG_ASSERT_(condition) assert(condition)
#define PTRTAG_ASSUME_(condition) assert(condition)
#else
#define PTRTAG_ASSERT_(condition) ((void)0)
#define PTRTAG_ASSUME_(condition) \
	((condition) ? (void)0 : __builtin_unreachable())
#endif

/*
 * A stronger hint than __builtin_expect(), so that the compiler moves the rare
 * case out of loops.
 */
#define PTRTAG_RARELY_(condition) \
	__builtin_expect_with_probability(!!(condition), 0, 0.9999)

/* A call to such a function, if the compiler leaves one, is an error. */
#if __has_attribute(error)
#define PTRTAG_ERROR_(text) __attribute__((error(text)))
#else
#define PTRTAG_ERROR_(text)
#endif

#define PTRTAG_CHECKED_ PTRTAG_INLINE __attribute__((warn_unused_result)) bool

/* Systems whose user addresses lie in the lower half, and have 56 bits at most. */
#if defined(__linux__) || defined(__APPLE__) || defined(__FreeBSD__) || \
	defined(__NetBSD__) || defined(__OpenBSD__) || defined(__DragonFly__)
#define PTRTAG_KNOWN_SYSTEM_ 1
#else
#define PTRTAG_KNOWN_SYSTEM_ 0
#endif

#define PTRTAG_WORD_BITS (8U * __SIZEOF_POINTER__)

PTRTAG_HELPER_ uint64_t ptrtag_low_mask_(unsigned int bits)
{
	return bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
}

/* Bits needed to write @value: 0 for 0, 47 for a 47-bit address. */
PTRTAG_HELPER_ unsigned int ptrtag_width_(uint64_t value)
{
	return value ? 64U - (unsigned int)__builtin_clzll(value) : 0;
}

#endif
