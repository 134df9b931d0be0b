/* SPDX-License-Identifier: MIT */
/* Finding x86-64's instructions by their bytes. struct cpu describes each. */
#ifndef PTRTAG_PROGRAM_CODE_X86_H
#define PTRTAG_PROGRAM_CODE_X86_H

#include "instruction.h"

bool x86_decode_branch(uint64_t bytes, uint64_t address,
		       struct instruction *instruction);
void x86_each_cut(struct region code, found_fn *found, void *context);
void x86_each_call(struct region code, call_fn *found, void *context);
void x86_each_first_argument(struct region code, uint16_t value,
			     found_fn *found, void *context);
uint64_t x86_find_reference(struct region code, uint64_t address);

#endif
