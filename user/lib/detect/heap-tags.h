/* SPDX-License-Identifier: MIT */
/* Which pointer bits an allocator may tag in this process. */
#ifndef PTRTAG_LIB_DETECT_HEAP_TAGS_H
#define PTRTAG_LIB_DETECT_HEAP_TAGS_H

#include "arch.h"

/* Adds what the calling thread shows to what every earlier call has seen. */
uint64_t ptrtag_heap_tags(struct tagging now);

/* Those of them that this process's allocator is known to tag. */
uint64_t ptrtag_heap_tags_in_use(struct tagging now);

/* These bits were opened for the program's own tags, not an allocator's. */
void ptrtag_we_opened(uint64_t bits);

#endif
