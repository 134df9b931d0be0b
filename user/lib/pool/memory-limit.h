/* SPDX-License-Identifier: MIT */
/* How many more bytes this process can touch. Each is huge if it is unknown. */
#ifndef PTRTAG_LIB_POOL_MEMORY_LIMIT_H
#define PTRTAG_LIB_POOL_MEMORY_LIMIT_H

#include "../util.h"

uint64_t ptrtag_available_memory(void);
uint64_t ptrtag_room_in_cgroups(void);

#endif
