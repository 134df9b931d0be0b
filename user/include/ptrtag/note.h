/* SPDX-License-Identifier: MIT */
/*
 * Recording needs in an ELF note. "ptrtag inspect" reads them from the binary.
 *
 *	PTRTAG_DECLARE(needs, .tag_bits = 8, .align = 8);
 *	PTRTAG_DECLARE_FIXED(needs, PTRTAG_LOW_BYTE, .tag_bits = 8);
 *
 * Each also defines "static const struct ptrtag_needs needs", so that what is
 * recorded is what is used. They go at file scope. A fixed scheme that can meet
 * the needs on no host stops the build.
 */
#ifndef PTRTAG_NOTE_H
#define PTRTAG_NOTE_H

#include "choose.h"
#include "refuse.h"

#define PTRTAG_NOTE_OWNER_ "ptrtag"
#define PTRTAG_NOTE_FORMAT_ 1 /* the note's type */

/* clang-format off */
#define PTRTAG_NOTE_WORD_(member, ...) uint32_t member;

/* struct ptrtag_needs, the same on every ABI. */
struct ptrtag_note_needs_ {
	PTRTAG_EACH_NEED_(PTRTAG_NOTE_WORD_)
	uint32_t reserved;
};
/* clang-format on */

struct ptrtag_declaration_ {
	uint32_t kinds; /* bit k is set if the program can decode kind k */
	uint32_t fixed; /* the one kind that it uses; 0 if it chooses */
	struct ptrtag_note_needs_ needs;
};

struct ptrtag_note_ {
	uint32_t owner_size, declaration_size, type;
	char owner[8];
	struct ptrtag_declaration_ declaration;
};

/* Without this, clang's ASan would put a red zone into the note. */
#ifdef __clang__
#define PTRTAG_UNPADDED_ __attribute__((no_sanitize("address")))
#else
#define PTRTAG_UNPADDED_
#endif

/* clang-format off */
/* A note section would mean nothing outside ELF, and Mach-O refuses the name. */
#ifdef __ELF__
#define PTRTAG_IN_NOTE_ __attribute__((section(".note.ptrtag"), used, aligned(4)))
#else
#define PTRTAG_IN_NOTE_ __attribute__((unused))
#endif

/* C++ compilers warn of each need that is left out, which is the way to use this. */
#define PTRTAG_QUIETLY_(...)                                                   \
	_Pragma("GCC diagnostic push")                                         \
	_Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")     \
	_Pragma("GCC diagnostic ignored \"-Wshadow\"")                         \
	__VA_ARGS__                                                            \
	_Pragma("GCC diagnostic pop")                                          \
	struct ptrtag_needs /* takes the caller's semicolon */

#define PTRTAG_RECORD_(name, kind, ...)                                        \
	PTRTAG_IN_NOTE_ PTRTAG_UNPADDED_                                       \
	static const struct ptrtag_note_ name##_note_ = {                      \
		sizeof(PTRTAG_NOTE_OWNER_), sizeof(struct ptrtag_declaration_),\
		PTRTAG_NOTE_FORMAT_, PTRTAG_NOTE_OWNER_,                       \
		{ PTRTAG_ALL_KINDS, kind, { __VA_ARGS__ } }                    \
	};                                                                     \
	__attribute__((unused))                                                \
	static const struct ptrtag_needs name = { __VA_ARGS__ };

#define PTRTAG_DECLARE(name, ...)                                              \
	PTRTAG_QUIETLY_(PTRTAG_RECORD_(name, PTRTAG_NO_SCHEME, __VA_ARGS__))

#define PTRTAG_DECLARE_FIXED(name, kind, ...)                                  \
	PTRTAG_QUIETLY_(PTRTAG_RECORD_(name, kind, __VA_ARGS__)                \
			PTRTAG_REFUSE_MISFIT_(name##_fits_, kind,              \
				((struct ptrtag_needs){ __VA_ARGS__ })))
/* clang-format on */

#endif
