// SPDX-License-Identifier: MIT
/*
 * A lock-free stack whose head is one word: a pointer, and a counter against
 * the ABA error that is as wide as this platform allows.
 *
 * A thread is fooled only if the counter goes all the way round while it sits
 * between reading the head and swapping it. 23 bits make that unlikely; the 6
 * of a 32-bit word do not. So the demonstration has its threads meet before
 * the counter can wrap, and a real program should check the width it gets.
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

struct stack {
	struct ptrtag_scheme scheme;
	_Atomic ptrtag_word head;
};

static bool stack_init(struct stack *stack)
{
	/* The nodes are static: not from an allocator, and not mapped high. */
	struct ptrtag_needs needs = {
		.align = _Alignof(struct node),
		.addresses = PTRTAG_ADDRESSES_DEFAULT,
		.untagged_heap = true,
	};
	struct ptrtag_facts facts;

	ptrtag_detect(&facts);
	needs.tag_bits = (unsigned int)ptrtag_max_tag_bits(&facts, &needs);
	if (ptrtag_choose(&facts, &needs, &stack->scheme) < 0)
		return false;
	atomic_init(&stack->head,
		    ptrtag_pack_unchecked(stack->scheme, NULL, 0));
	return true;
}

/* Swaps in @node with the next count. On failure, *@head is the new head. */
static bool swing(struct stack *stack, ptrtag_word *head, struct node *node)
{
	const struct ptrtag_scheme s = stack->scheme;
	uintptr_t count = (ptrtag_tag(s, *head) + 1) & ptrtag_tag_max(s);

	return atomic_compare_exchange_weak(
		&stack->head, head, ptrtag_pack_unchecked(s, node, count));
}

static bool push(struct stack *stack, struct node *node)
{
	ptrtag_word head = stack->head;

	if (!ptrtag_fits(stack->scheme, node, 0))
		return false;
	do
		node->next = ptrtag_ptr(stack->scheme, head);
	while (!swing(stack, &head, node));
	return true;
}

/* Nodes are never unmapped, so a stale one is still safe to read. */
static struct node *pop(struct stack *stack)
{
	ptrtag_word head = stack->head;
	struct node *node;

	do
		node = ptrtag_ptr(stack->scheme, head);
	while (node && !swing(stack, &head, node->next));
	return node;
}

/* --- The demonstration. */

static struct stack shared;
static struct node nodes[NODES];
static pthread_barrier_t meeting;

static void *churn(void *unused)
{
	uintptr_t between_meetings =
		ptrtag_tag_max(shared.scheme) / (2 * THREADS);

	for (uintptr_t turn = 1; turn <= TURNS; turn++) {
		struct node *node = pop(&shared);

		if (!node)
			abort();
		node->visits++;
		if (!push(&shared, node))
			abort();
		if (turn % between_meetings == 0)
			pthread_barrier_wait(&meeting);
	}
	return unused;
}

int main(void)
{
	pthread_t threads[THREADS];
	long visits = 0, left = 0;

	if (!stack_init(&shared) ||
	    pthread_barrier_init(&meeting, NULL, THREADS))
		return 1;
	for (int i = 0; i < NODES; i++)
		if (!push(&shared, &nodes[i]))
			return 1;
	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, churn, NULL))
			return 1;
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);

	for (struct node *node; left <= NODES && (node = pop(&shared)); left++)
		visits += node->visits;
	printf("%s, with a counter of %d bits: %ld nodes, %ld visits\n",
	       ptrtag_name(shared.scheme), shared.scheme.tag_bits, left,
	       visits);
	return left != NODES || visits != (long)THREADS * TURNS;
}
