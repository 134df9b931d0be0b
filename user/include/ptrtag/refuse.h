/* SPDX-License-Identifier: MIT */
/* Stopping the build when a fixed scheme can meet its needs on no host. */
#ifndef PTRTAG_REFUSE_H
#define PTRTAG_REFUSE_H

#include "scheme.h"

/* clang-format off */
/* None of these exists: a call that the compiler cannot remove is an error. */
#define PTRTAG_REFUSAL_(name, text)                                            \
	extern void ptrtag_refuse_##name##_(void) PTRTAG_ERROR_("ptrtag: " text)

PTRTAG_REFUSAL_(word, "this scheme needs a 64-bit word; low-bits, low-byte, high-byte and high-bits fit a 32-bit one");
PTRTAG_REFUSAL_(offset, "neither a load nor a scanner can follow an offset; drop pool_bits, or else hardware_untag and scanner_safe");
PTRTAG_REFUSAL_(doubles, "this scheme does not suit .doubles; nan-box holds ALL, self-tag holds MOST, and high-box, mid-box and low-box are for MOST alone");
PTRTAG_REFUSAL_(hardware, "this scheme does not suit .hardware_untag; only high-byte and hw-tag allow it, and hw-tag needs it");
PTRTAG_REFUSAL_(scanner, "this scheme hides pointers from scanners; low-bits and self-tag are scanner_safe");
PTRTAG_REFUSAL_(tag_bits, "too many tag bits for this scheme; 2 fit self-tag, 4 high-box, mid-box and low-box, 6 hw-tag, 8 high-byte and low-byte (7 beside integers), and more fit high-bits and mid-bits");
PTRTAG_REFUSAL_(int_bits, "integers that wide do not fit this scheme; 63 bits fit most (31 in a 32-bit word, and fewer for a scanner), 62 self-tag with 2 tag bits, 49 nan-box, and none high-box, mid-box or low-box");
PTRTAG_REFUSAL_(align, "this scheme needs a greater .align; low-bits and low-box need 2^tag_bits, self-tag 8, and integers need twice as much; low-byte and high-bits need none");

#define PTRTAG_ROW_CLEAR_(kind, number, id, name, narrowest, most, widest,     \
			  clear, held, ignored, inside, wanted)                \
	(wanted) == kind ? (clear) :

#define PTRTAG_REFUSE_IF_(why, name)                                           \
	if (ptrtag_why_ == PTRTAG_MISFIT_##why)                                \
		ptrtag_refuse_##name##_();

/* Without optimisation, clang folds only what is static, and gcc nothing. */
#ifdef __clang__
#define PTRTAG_TERM_ static
#else
#define PTRTAG_TERM_
#endif
#if defined(__OPTIMIZE__) || defined(__clang__)
#define PTRTAG_FOLDED_ __attribute__((used))
#else
#define PTRTAG_FOLDED_ __attribute__((used, optimize("O1")))
#endif

/* Defines the function @name, which is empty unless the build stops. */
#define PTRTAG_REFUSE_MISFIT_(name, kind, needs)                               \
	__extension__ PTRTAG_FOLDED_ static void name(void)                    \
	{                                                                      \
		PTRTAG_TERM_ PTRTAG_TERMS_(needs, PTRTAG_WORD_BITS);           \
		PTRTAG_TERM_ const int ptrtag_why_ = PTRTAG_MISFIT_(kind, needs); \
		PTRTAG_TERM_ const unsigned int ptrtag_clear_ =                \
			PTRTAG_EACH_SCHEME_(PTRTAG_ROW_CLEAR_, kind) 0;        \
									       \
		PTRTAG_REFUSE_IF_(WORD, word)                                  \
		PTRTAG_REFUSE_IF_(OFFSET, offset)                              \
		PTRTAG_REFUSE_IF_(DOUBLES, doubles)                            \
		PTRTAG_REFUSE_IF_(HARDWARE_UNTAG, hardware)                    \
		PTRTAG_REFUSE_IF_(SCANNER, scanner)                            \
		PTRTAG_REFUSE_IF_(TAG_BITS, tag_bits)                          \
		PTRTAG_REFUSE_IF_(INT_BITS, int_bits)                          \
		if (ptrtag_why_ == PTRTAG_FITS && ptrtag_clear_ &&             \
		    !((uint64_t)(needs).align >> (ptrtag_clear_ & 63)))        \
			ptrtag_refuse_align_();                                \
	}
/* clang-format on */

#endif
