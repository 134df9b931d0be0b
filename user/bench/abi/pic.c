// SPDX-License-Identifier: MIT
#include "bare.h"

uint32_t global_table[64], global_count;

uint32_t touch_globals(uint32_t x)
{
	global_table[x % 64] += x;
	return global_table[++global_count % 64];
}
