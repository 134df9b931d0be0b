// SPDX-License-Identifier: GPL-2.0
/* The ways in which programs cut a pointer. Each function has a site, and its name gives the bits. */
#include <stdint.h>

#define LOW(bits) ((UINT64_C(1) << (bits)) - 1)

struct node {
	struct node *next;
	long value;
};

struct packed {
	uint64_t pointer : 48, count : 16;
};

void unknown(void);

long masked_48(uint64_t word)
{
	return ((struct node *)(word & LOW(48)))->value; /* the marked line */
}

void stored_47(uint64_t word, long value)
{
	((struct node *)(word & LOW(47)))->value = value;
}

int called_48(uint64_t word)
{
	return ((int (*)(void))(word & LOW(48)))() + 1;
}

long signed_48(uint64_t word)
{
	return ((struct node *)((int64_t)(word << 16) >> 16))->value;
}

long shifted_48(uint64_t word)
{
	return ((struct node *)(word >> 16))->value;
}

long aligned_48(uint64_t word)
{
	return ((struct node *)(word >> 19 << 3))->value;
}

long nan_box_50(uint64_t word)
{
	return ((struct node *)(word & ~UINT64_C(0xfffc000000000000)))->value;
}

long top_byte_56(uint64_t word)
{
	return ((struct node *)(word & LOW(56)))->value;
}

long bit_field_48(const struct packed *packed)
{
	return ((struct node *)(uintptr_t)packed->pointer)->value;
}

long after_a_branch_48(uint64_t word, const int *is_wanted)
{
	struct node *node = (struct node *)(word & LOW(48));

	if (!node || !*is_wanted)
		return -1;
	return node->value;
}

long after_a_call_48(uint64_t word)
{
	struct node *node = (struct node *)(word & LOW(48));

	unknown();
	return node->value;
}

long in_a_loop_48(const uint64_t *words, int n)
{
	long sum = 0;

	for (int i = 0; i < n; i++) {
		unknown();
		sum += ((struct node *)(words[i] & LOW(48)))->value;
	}
	return sum;
}

long indexed_48(uint64_t word, long i)
{
	return ((long *)(word & LOW(48)))[i];
}

long atomic_48(uint64_t word)
{
	return __atomic_fetch_add((long *)(word & LOW(48)), 1,
				  __ATOMIC_RELAXED);
}

__attribute__((noinline)) static struct node *returned_48(uint64_t word)
{
	return (struct node *)(word & LOW(48));
}

__attribute__((noinline)) static long value_of(const struct node *node)
{
	unknown();
	return node->value;
}

long passed_48(uint64_t word, uint64_t other)
{
	return value_of((struct node *)(word & LOW(48))) +
	       returned_48(other)->value;
}
