/* SPDX-License-Identifier: MIT */
/* A file's bytes in the program, from NAME_start up to NAME_end, where a NUL is. */
#ifndef PTRTAG_COMMON_EMBED_H
#define PTRTAG_COMMON_EMBED_H

/* clang-format off */
#define EMBED(name, path)                                                      \
	__asm__(".pushsection .rodata\n"                                       \
		#name "_start: .incbin \"" path "\"\n"                         \
		#name "_end: .byte 0\n.popsection");                           \
	extern const char name##_start[] __attribute__((visibility("hidden"))),\
		name##_end[] __attribute__((visibility("hidden")))
/* clang-format on */

#endif
