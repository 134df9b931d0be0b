/* SPDX-License-Identifier: MIT */
/*
 * Why a scheme cannot meet some needs on any host. This is a part of scheme.h.
 *
 * It is one expression without a call, so that compilers work it out even at
 * -O0, where PTRTAG_DECLARE_FIXED must stop the build too.
 */
#include "scheme.h"

#ifndef PTRTAG_MISFIT_H
#define PTRTAG_MISFIT_H

enum ptrtag_misfit {
	PTRTAG_FITS,
	PTRTAG_MISFIT_WORD,
	PTRTAG_MISFIT_OFFSET,
	PTRTAG_MISFIT_DOUBLES,
	PTRTAG_MISFIT_HARDWARE_UNTAG,
	PTRTAG_MISFIT_SCANNER,
	PTRTAG_MISFIT_TAG_BITS,
	PTRTAG_MISFIT_INT_BITS,
};

/* clang-format off */
/* Declares the terms that the table of schemes is written in. */
#define PTRTAG_TERMS_(needs, word_bits)                                        \
	__attribute__((unused)) const unsigned int                             \
		word = (word_bits), n = (needs).tag_bits,                      \
		ints = (needs).int_bits != 0,                                  \
		scans = (needs).scanner_safe != 0

/* The table's words: the least and the most that may be asked of a scheme. */
#define PTRTAG_HOLDS_NONE_(doubles) ((doubles) == PTRTAG_DOUBLES_NONE)
#define PTRTAG_HOLDS_MOST_(doubles) ((doubles) <= PTRTAG_DOUBLES_MOST)
#define PTRTAG_HOLDS_ALL_(doubles) ((doubles) <= PTRTAG_DOUBLES_ALL)
#define PTRTAG_HOLDS_ONLY_(doubles) ((doubles) == PTRTAG_DOUBLES_MOST)
#define PTRTAG_IGNORED_NEVER_(asked) (!(asked))
#define PTRTAG_IGNORED_MAYBE_(asked) true
#define PTRTAG_IGNORED_ONLY_(asked) (asked)

#define PTRTAG_ROW_MISFIT_(kind, number, id, name, narrowest, most, widest,    \
			   clear, held, ignored, inside, wanted, needs)        \
	(wanted) == kind ? (                                                   \
		word < narrowest ? PTRTAG_MISFIT_WORD :                        \
		(needs).pool_bits && ((needs).hardware_untag || scans) ?       \
			PTRTAG_MISFIT_OFFSET :                                 \
		!PTRTAG_HOLDS_##held##_((needs).doubles) ?                     \
			PTRTAG_MISFIT_DOUBLES :                                \
		!PTRTAG_IGNORED_##ignored##_((needs).hardware_untag) ?         \
			PTRTAG_MISFIT_HARDWARE_UNTAG :                         \
		scans && !inside ? PTRTAG_MISFIT_SCANNER :                     \
		n > most ? PTRTAG_MISFIT_TAG_BITS :                            \
		(needs).int_bits > (widest) ? PTRTAG_MISFIT_INT_BITS :         \
		PTRTAG_FITS) :

/* It needs PTRTAG_TERMS_ in scope. What is no kind fits no word. */
#define PTRTAG_MISFIT_(kind, needs)                                            \
	(PTRTAG_EACH_SCHEME_(PTRTAG_ROW_MISFIT_, kind, needs) PTRTAG_MISFIT_WORD)
/* clang-format on */

PTRTAG_HELPER_ enum ptrtag_misfit
ptrtag_misfit_(enum ptrtag_kind kind, const struct ptrtag_needs *needs,
	       unsigned int word_bits)
{
	PTRTAG_TERMS_(*needs, word_bits);

	return PTRTAG_MISFIT_(kind, *needs);
}

#endif
