// SPDX-License-Identifier: GPL-2.0
/* Pops and pushes on one lock-free stack. With -DPEER, its head is Boost's tagged_ptr. */
#include <atomic>
#include <cstdio>

struct node {
	alignas(8) std::atomic<node *> next;
	long visits;
};

static const std::memory_order relaxed = std::memory_order_relaxed;

#ifdef PEER
#include <boost/lockfree/detail/tagged_ptr.hpp>

typedef boost::lockfree::detail::tagged_ptr<node> tagged;
typedef std::atomic<tagged> head;

static bool init(head *stack)
{
	stack->store(tagged(nullptr, 0));
	return true;
}

/* As in boost::lockfree::stack, only a pop counts. */
static inline void push(head *stack, node *n)
{
	tagged top = stack->load(relaxed);

	do
		n->next.store(top.get_ptr(), relaxed);
	while (!stack->compare_exchange_weak(top, tagged(n, top.get_tag())));
}

static inline node *pop(head *stack)
{
	tagged top = stack->load(std::memory_order_acquire);
	node *n;

	do
		n = top.get_ptr();
	while (n &&
	       !stack->compare_exchange_weak(top, tagged(n->next.load(relaxed),
							 top.get_next_tag())));
	return n;
}

#else
#include <ptrtag.h>

typedef ptrtag_atomic head;

static bool init(head *stack)
{
	ptrtag_needs needs = { 16, alignof(node), PTRTAG_ADDRESSES_DEFAULT };

	return !ptrtag_atomic_init(stack, &needs);
}

static inline void push(head *stack, node *n)
{
	ptrtag_snapshot top = ptrtag_atomic_load(stack);

	do
		n->next.store((node *)ptrtag_atomic_ptr(top), relaxed);
	while (!ptrtag_atomic_swap(stack, &top, n));
}

static inline node *pop(head *stack)
{
	ptrtag_snapshot top = ptrtag_atomic_load(stack);
	node *n;

	do
		n = (node *)ptrtag_atomic_ptr(top);
	while (n && !ptrtag_atomic_swap(stack, &top, n->next.load(relaxed)));
	return n;
}

#endif

static __attribute__((noinline)) bool churn(head *stack, long turns)
{
	while (turns--) {
		node *n = pop(stack);

		if (!n)
			return false;
		n->visits++;
		push(stack, n);
	}
	return true;
}

int main()
{
	static node nodes[8];
	head stack;

	if (!init(&stack))
		return 1;
	for (node &each : nodes)
		push(&stack, &each);
	return !churn(&stack, 5000000) || printf("%ld\n", nodes[7].visits) < 0;
}
