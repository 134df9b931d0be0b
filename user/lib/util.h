/* SPDX-License-Identifier: MIT */
/* Small things that all of user/ needs. */
#ifndef PTRTAG_LIB_UTIL_H
#define PTRTAG_LIB_UTIL_H

#include <errno.h>
#include <ptrtag.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif
#define BIT(n) (UINT64_C(1) << (n))
#define BITS(high, low) (ptrtag_low_mask_((high) + 1) & ~ptrtag_low_mask_(low))
#define PRINTF_LIKE(format_at) \
	__attribute__((format(printf, (format_at), (format_at) + 1)))

#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

#define TOP_BYTE BITS(63, 56)
#define MTE_TAG_BITS BITS(59, 56)

#define for_each(item, array)                        \
	for (__typeof__(&(array)[0]) item = (array); \
	     item < (array) + ARRAY_SIZE(array); item++)

#define KIND_OF_ROW(kind, ...) kind,

/* In the order of preference; PTRTAG_NO_SCHEME comes before the first and after the last. */
static inline enum ptrtag_kind kind_after(enum ptrtag_kind kind)
{
	static const unsigned char order[] = {
		PTRTAG_NO_SCHEME,
		PTRTAG_EACH_SCHEME_(KIND_OF_ROW, 0) PTRTAG_NO_SCHEME
	};
	const unsigned char *each = order;

	while (*each++ != kind)
		;
	return (enum ptrtag_kind)each[0];
}

#define for_each_kind(kind)                                        \
	for (enum ptrtag_kind kind = kind_after(PTRTAG_NO_SCHEME); \
	     kind != PTRTAG_NO_SCHEME; kind = kind_after(kind))

static inline bool is_kind(enum ptrtag_kind kind)
{
	return kind != PTRTAG_NO_SCHEME &&
	       (unsigned int)kind <= PTRTAG_LAST_KIND;
}

/*
 * In a static program, an ifunc resolver runs before libc has started. There is
 * no errno yet, and a string function may be an ifunc that is still unresolved.
 * So choosing a scheme uses neither until this is true.
 */
extern bool ptrtag_libc_has_started __attribute__((visibility("hidden")));

/* memcpy(), for then. The asm keeps the compiler from calling that instead. */
static inline void copy_bytes(void *to, const void *from, size_t size)
{
	typedef uint32_t piece __attribute__((may_alias, aligned(1)));
	size_t done = 0;

	for (; done + sizeof(piece) <= size; done += sizeof(piece)) {
		*(piece *)((char *)to + done) =
			*(const piece *)((const char *)from + done);
		__asm__("");
	}
	for (; done < size; done++)
		((volatile char *)to)[done] = ((const char *)from)[done];
}

/* What follows @start, if @text begins with it; otherwise NULL. Also for then. */
static inline const char *text_after(const char *text, const char *start)
{
	while (*start)
		if (*text++ != *start++)
			return NULL;
	return text;
}

/*
 * Copies a caller's struct, which may be older or newer than ours, into a zeroed
 * one. False if it sets a member that we do not know.
 */
static inline bool copy_extensible(void *ours, size_t our_size,
				   const void *theirs, size_t their_size)
{
	for (size_t i = our_size; i < their_size; i++)
		if (((const char *)theirs)[i])
			return false;
	copy_bytes(ours, theirs, their_size < our_size ? their_size : our_size);
	return true;
}

/* How every public function fails. */
static inline int fail_with(int error)
{
	if (ptrtag_libc_has_started)
		errno = error;
	return -error;
}

#endif
