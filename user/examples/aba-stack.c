// SPDX-License-Identifier: MIT
/*
 * A lock-free stack. Its head has a counter against the ABA error: a thread is
 * fooled only if that goes all the way round while the thread sits between
 * reading the head and swapping it.
 */
#include <pthread.h>
#include <ptrtag.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define THREADS 4
#define NODES 8
#define TURNS 20000 /* for each thread; a turn is a pop and a push */

struct node {
	/* Each doubling of the alignment gives the counter another bit. */
	_Alignas(64) struct node *_Atomic next;
	long visits;
};

/*
 * The demonstration swaps fewer than 2^20 times in all. The nodes are static:
 * not from an allocator, and not mapped high.
 */
static const struct ptrtag_needs needs = {
	.tag_bits = 20,
	.align = _Alignof(struct node),
	.addresses = PTRTAG_ADDRESSES_DEFAULT,
	.untagged_heap = true,
};

static void push(struct ptrtag_atomic *head, struct node *node)
{
	ptrtag_snapshot top = ptrtag_atomic_load(head);

	do
		atomic_store_explicit(&node->next, ptrtag_atomic_ptr(top),
				      memory_order_relaxed);
	while (!ptrtag_atomic_swap(head, &top, node));
}

/* Nodes are never unmapped, so a stale one is still safe to read. */
static struct node *pop(struct ptrtag_atomic *head)
{
	ptrtag_snapshot top = ptrtag_atomic_load(head);
	struct node *node;

	do
		node = ptrtag_atomic_ptr(top);
	while (node &&
	       !ptrtag_atomic_swap(head, &top,
				   atomic_load_explicit(&node->next,
							memory_order_relaxed)));
	return node;
}

/* --- The demonstration. */

static struct ptrtag_atomic stack;
static struct node nodes[NODES];

static void *churn(void *unused)
{
	for (int turn = 0; turn < TURNS; turn++) {
		struct node *node = pop(&stack);

		if (!node)
			abort();
		node->visits++;
		push(&stack, node);
	}
	return unused;
}

int main(void)
{
	pthread_t threads[THREADS];
	long visits = 0, left = 0;

	if (ptrtag_atomic_init(&stack, &needs) < 0)
		return 1;
	for (int i = 0; i < NODES; i++)
		push(&stack, &nodes[i]);
	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, churn, NULL))
			return 1;
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);

	for (struct node *node; left <= NODES && (node = pop(&stack)); left++)
		visits += node->visits;
	printf("a counter of %u bits: %ld nodes, %ld visits\n",
	       ptrtag_atomic_counter_bits(&stack), left, visits);
	return left != NODES || visits != (long)THREADS * TURNS;
}
