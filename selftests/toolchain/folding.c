// SPDX-License-Identifier: GPL-2.0
/*
 * Functions whose generated code check-folding reads. The name says what must
 * hold: nothing_* has no instruction but a move; so has nothing_clang_*, with
 * clang; and load_N_* has no mask, and at most N instructions besides those
 * that build a constant.
 */
#include <ptrtag.h>

struct object {
	long fields[2];
};

/* An arm64 load adds a small constant or a register, but not both. */
#ifdef __aarch64__
#define FIELD(kind) ((kind) == PTRTAG_LOW_BITS || (kind) == PTRTAG_SELF_TAG)
#else
#define FIELD(kind) 1
#endif

#define POINTERS(name, kind, most, ...)                                      \
	static const struct ptrtag_needs name = { .align = 8, __VA_ARGS__ }; \
                                                                             \
	void *nothing_clang_ptr_##name(void *p, uintptr_t tag)               \
	{                                                                    \
		const struct ptrtag_scheme s = ptrtag_layout(kind, &name);   \
                                                                             \
		return ptrtag_ptr(s, ptrtag_pack_unchecked(s, p, tag));      \
	}                                                                    \
                                                                             \
	void *nothing_known_##name(void *p)                                  \
	{                                                                    \
		const struct ptrtag_scheme s = ptrtag_layout(kind, &name);   \
                                                                             \
		return ptrtag_ptr(s, ptrtag_pack_unchecked(s, p, 3));        \
	}                                                                    \
                                                                             \
	void *nothing_clang_as_##name(void *p)                               \
	{                                                                    \
		const struct ptrtag_scheme s = ptrtag_layout(kind, &name);   \
                                                                             \
		return ptrtag_ptr_as(s, ptrtag_pack_unchecked(s, p, 3), 3);  \
	}                                                                    \
                                                                             \
	uintptr_t nothing_clang_tag_##name(uintptr_t tag, void *p)           \
	{                                                                    \
		const struct ptrtag_scheme s = ptrtag_layout(kind, &name);   \
                                                                             \
		return ptrtag_tag(s, ptrtag_pack_unchecked(s, p, tag));      \
	}                                                                    \
                                                                             \
	long load_##most##_##name(ptrtag_word w)                             \
	{                                                                    \
		const struct ptrtag_scheme s = ptrtag_layout(kind, &name);   \
                                                                             \
		return ((struct object *)ptrtag_ptr_as(s, w, 3))             \
			->fields[FIELD(kind)];                               \
	}

#define INTEGERS(name, kind, ...)                                          \
	POINTERS(name, kind, __VA_ARGS__, .int_bits = 32)                  \
                                                                           \
	intptr_t nothing_clang_int_##name(intptr_t i)                      \
	{                                                                  \
		const struct ptrtag_scheme s = ptrtag_layout(kind, &name); \
                                                                           \
		return ptrtag_int(s, ptrtag_pack_int_unchecked(s, i));     \
	}

/* A scheme that moves the pointer needs one shift to move it back. */
POINTERS(low_bits, PTRTAG_LOW_BITS, 1, .tag_bits = 3)
POINTERS(low_byte, PTRTAG_LOW_BYTE, 2, .tag_bits = 8)
POINTERS(high_byte, PTRTAG_HIGH_BYTE, 1, .tag_bits = 8)
POINTERS(high_bits, PTRTAG_HIGH_BITS, 2, .tag_bits = 16)
POINTERS(mid_bits, PTRTAG_MID_BITS, 1, .tag_bits = 7)
POINTERS(hw_tag, PTRTAG_HW_TAG, 1, .tag_bits = 6, .hardware_untag = 1)
POINTERS(nan_box_wide, PTRTAG_NAN_BOX, 2, .tag_bits = 5)
INTEGERS(low_bits_int, PTRTAG_LOW_BITS, 1, .tag_bits = 2)
INTEGERS(low_byte_int, PTRTAG_LOW_BYTE, 2, .tag_bits = 7)
INTEGERS(high_byte_int, PTRTAG_HIGH_BYTE, 1, .tag_bits = 8)
INTEGERS(high_bits_int, PTRTAG_HIGH_BITS, 2, .tag_bits = 16)
INTEGERS(mid_bits_int, PTRTAG_MID_BITS, 1, .tag_bits = 7)
INTEGERS(nan_box, PTRTAG_NAN_BOX, 1, .tag_bits = 2)
INTEGERS(self_tag, PTRTAG_SELF_TAG, 1, .tag_bits = 2)
