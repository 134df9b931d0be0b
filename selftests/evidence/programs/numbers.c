// SPDX-License-Identifier: GPL-2.0
/* The same masks and shifts, on what is no pointer. No function has a site. */
#include <stdint.h>
#include <stdlib.h>

#define LOW(bits) ((UINT64_C(1) << (bits)) - 1)

uint64_t next_random(uint64_t *state)
{
	*state = (*state * 0x5deece66d + 11) & LOW(48);
	return *state >> 16;
}

long look_up(const long *table, uint64_t hash, uint64_t size)
{
	return table[(hash & LOW(48)) % size];
}

char at_offset(const char *file, uint64_t entry)
{
	return file[entry & LOW(48)];
}

long page_entry(const long *table, uint64_t address)
{
	return table[address >> 12];
}

void store_address(uint64_t *to, uint64_t hardware_address)
{
	*to = hardware_address & LOW(48);
}

uint64_t mantissa(uint64_t bits)
{
	return (bits & LOW(52)) | UINT64_C(1) << 52;
}

long low_tag(uint64_t word)
{
	return *(long *)(word & ~UINT64_C(7));
}

long page_header(uint64_t address)
{
	return *(long *)(address >> 12 << 12);
}

long checked(const long *pointer, uint64_t count)
{
	if ((count & LOW(48)) > 1000)
		abort();
	return *pointer;
}

/* The constant's bytes spell "shr $16, %rdi; mov (%rdi), %rax; ret". */
uint64_t disguised(void)
{
	return 0xc3078b4810efc148;
}
