/* SPDX-License-Identifier: MIT */
/* Which pointer bits an allocator may tag in this process. */
#ifndef PTRTAG_LIB_HEAP_TAGS_H
#define PTRTAG_LIB_HEAP_TAGS_H

#include "arch.h"

/* Adds what the calling thread shows to what every earlier call has seen. */
uint64_t ptrtag_heap_tags(struct tagging now);

#endif
