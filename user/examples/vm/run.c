// SPDX-License-Identifier: MIT
/* The loop, which dispatches by computed goto. */
#include <string.h>

#include "vm.h"

#define INLINE static inline __attribute__((always_inline))
#define likely(condition) __builtin_expect(condition, 1)

INLINE double to_double(value v)
{
	if (likely(value_is_number(v)))
		return value_as_number(v);
	if (!value_is_integer(v))
		fail("not a number", "");
	return (double)value_as_integer(v);
}

/* No sum or product of two 32-bit integers overflows @i. */
INLINE value from_integer(int64_t i)
{
	value v;

	return value_try_from_integer(i, &v) ? v : value_from_number((double)i);
}

INLINE const struct pair *to_pair(value v)
{
	if (!value_is_pair(v))
		fail("not a pair", "");
	return value_as_pair(v);
}

INLINE bool is_true(value v)
{
	switch (value_key(v)) {
	case PTRTAG_KEY(value, nil):
	case PTRTAG_KEY(value, boolean, false):
		return false;
	default:
		return true;
	}
}

INLINE bool are_equal(value a, value b)
{
	if (value_is_string(a) && value_is_string(b))
		return !strcmp(value_as_string(a), value_as_string(b));
	return value_equal(a, b);
}

/* clang-format off */
#define LABEL_OF_OPCODE(name, ...) &&do_##name,
#define TAKEN_BY_OPCODE(name, spelling, takes) name##_TAKES = (takes),
enum { EACH_OPCODE(TAKEN_BY_OPCODE) };

#define NEXT goto *labels[(now = next++)->opcode]
#define CASE(name)                                                             \
	do_##name:                                                             \
	if (name##_TAKES != 0 && top < stack + name##_TAKES)                   \
		fail("the stack is empty", "");
#define PUSH_VALUE(v)                                                          \
	if (top == stack + MAX_DEPTH)                                          \
		fail("the stack is full", "");                                 \
	top[0] = (v);                                                          \
	top++
#define ARITHMETIC(of_integers, of_doubles, operator)                          \
	b = *--top;                                                            \
	a = top[-1];                                                           \
	top[-1] = value_is_integer(a) && value_is_integer(b) ?                 \
		of_integers(value_as_integer(a) operator value_as_integer(b)) :\
		of_doubles(to_double(a) operator to_double(b))

void run(const struct program *program)
{
	static const void *const labels[] = { EACH_OPCODE(LABEL_OF_OPCODE) };
	static value stack[MAX_DEPTH];
	const struct instruction *calls[MAX_DEPTH], *next = program->code, *now;
	value *top = stack, a, b;
	size_t nr_calls = 0;
	struct pair *pair;

	NEXT;
CASE(ADD)
	ARITHMETIC(from_integer, value_from_number_result, +);
	NEXT;
CASE(SUBTRACT)
	ARITHMETIC(from_integer, value_from_number_result, -);
	NEXT;
CASE(MULTIPLY)
	ARITHMETIC(from_integer, value_from_number_result, *);
	NEXT;
CASE(LESS)
	ARITHMETIC(value_from_boolean, value_from_boolean, <);
	NEXT;
CASE(DIVIDE)
	top--;
	top[-1] = value_from_number_result(to_double(top[-1]) / to_double(top[0]));
	NEXT;
CASE(EQUAL)
	top--;
	top[-1] = value_from_boolean(are_equal(top[-1], top[0]));
	NEXT;
CASE(CONS)
	pair = allocate(sizeof(*pair));
	top--;
	*pair = (struct pair){ top[-1], top[0] };
	top[-1] = value_from_pair(pair);
	NEXT;
CASE(CAR)
	top[-1] = to_pair(top[-1])->car;
	NEXT;
CASE(CDR)
	top[-1] = to_pair(top[-1])->cdr;
	NEXT;
CASE(IS_NIL)
	top[-1] = value_from_boolean(value_is_nil(top[-1]));
	NEXT;
CASE(DUP)
	PUSH_VALUE(top[-1]);
	NEXT;
CASE(DROP)
	top--;
	NEXT;
CASE(SWAP)
	a = top[-2];
	top[-2] = top[-1];
	top[-1] = a;
	NEXT;
CASE(OVER)
	PUSH_VALUE(top[-2]);
	NEXT;
CASE(ROTATE)
	a = top[-3];
	top[-3] = top[-2];
	top[-2] = top[-1];
	top[-1] = a;
	NEXT;
CASE(PRINT)
	print(*--top);
	NEXT;
CASE(PUSH)
	PUSH_VALUE(now->literal);
	NEXT;
CASE(JUMP_UNLESS)
	if (!is_true(*--top))
		next = &program->code[now->target];
	/* Whatever runs for long comes here, with every value on the stack. */
	if (heap_is_crowded)
		collect(program, stack, (size_t)(top - stack));
	NEXT;
CASE(JUMP)
	next = &program->code[now->target];
	NEXT;
CASE(CALL)
	if (nr_calls == MAX_DEPTH)
		fail("the stack is full", "");
	calls[nr_calls++] = next;
	next = &program->code[now->target];
	NEXT;
CASE(RETURN)
	if (!nr_calls)
		return;
	next = calls[--nr_calls];
	NEXT;
}
/* clang-format on */
