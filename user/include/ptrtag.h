/* SPDX-License-Identifier: MIT */
/*
 * ptrtag: keep data in a pointer's spare bits, safely on every host.
 *
 *	struct ptrtag_needs needs = { .tag_bits = 8, .align = 8 };
 *	struct ptrtag_scheme s;
 *	ptrtag_word w;
 *
 *	if (ptrtag_select(&needs, &s) < 0)
 *		return use_fat_pointers();
 *	if (!ptrtag_pack(s, node, 42, &w))
 *		return -1;
 *	assert(ptrtag_tag(s, w) == 42 && ptrtag_ptr(s, w) == node);
 *
 * A function that returns int gives a negative errno on failure, and sets
 * errno. Names that end in an underscore are internal.
 */
#ifndef PTRTAG_H
#define PTRTAG_H

#include "ptrtag/atomic.h"
#include "ptrtag/choose.h"
#include "ptrtag/dispatch.h"
#include "ptrtag/double.h"
#include "ptrtag/facts.h"
#include "ptrtag/int.h"
#include "ptrtag/note.h"
#include "ptrtag/pool.h"
#include "ptrtag/ref.h"
#include "ptrtag/scan.h"
#include "ptrtag/scheme.h"
#include "ptrtag/specialise.h"
#include "ptrtag/untagging.h"
#include "ptrtag/value.h"
#include "ptrtag/word.h"
#include "ptrtag/word32.h"

#define PTRTAG_VERSION "0.2.0"

#endif
