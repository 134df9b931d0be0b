/* SPDX-License-Identifier: MIT */
/* Text for a command that the user may paste. */
#ifndef PTRTAG_COMMON_SHELL_WORD_H
#define PTRTAG_COMMON_SHELL_WORD_H

/* @text, quoted if need be, so that a shell takes it for one word. To be freed. */
char *shell_word(const char *text);

#endif
