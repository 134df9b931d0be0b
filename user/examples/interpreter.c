// SPDX-License-Identifier: MIT
/*
 * A small stack language with integers, doubles, strings and pairs, whose
 * values are ptrtag words. It is right on every host, and its loop is compiled
 * once for each scheme.
 *
 *	interpreter ': square dup * ; 12 square . "pi" 3.14 nil cons cons .'
 *
 * Words: + - * / < = cons car cdr nil nil? dup drop swap over .
 * Control: if ... else ... then, begin ... until, and : name ... ;
 * An integer that overflows becomes a double. Nothing is ever freed.
 */
#include <errno.h>
#include <ptrtag.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CODE 4096
#define MAX_DEPTH 1024
#define MAX_NAMES 64

enum tag {
	PAIR,
	STRING,
	BOXED_DOUBLE
}; /* nil is a NULL pair */

/* A 32-bit word has no room for doubles, so there they are all boxed. */
static const struct ptrtag_needs needs = {
	.tag_bits = 2,
	.align = 8,
	.int_bits = 31,
	.doubles = PTRTAG_WORD_BITS == 64 ? PTRTAG_DOUBLES_MOST :
					    PTRTAG_DOUBLES_NONE,
};

/* clang-format off */
enum opcode {
	ADD, SUBTRACT, MULTIPLY, DIVIDE, LESS, EQUAL, CONS, SWAP, OVER, /* take 2 */
	CAR, CDR, IS_NIL, DUP, DROP, PRINT, JUMP_UNLESS, /* take 1 */
	PUSH, JUMP, CALL, RETURN,
};

static const char *const spellings[] = {
	"+", "-", "*", "/", "<", "=", "cons", "swap", "over",
	"car", "cdr", "nil?", "dup", "drop", ".",
};
/* clang-format on */

struct instruction {
	enum opcode opcode;
	size_t target;
	ptrtag_word value;
};

struct pair {
	ptrtag_word car, cdr;
};

static struct instruction code[MAX_CODE];
static size_t code_size;

static _Noreturn void fail(const char *why, const char *what)
{
	fprintf(stderr, "interpreter: %s%s\n", why, what);
	exit(1);
}

/* --- Values. */

PTRTAG_BODY ptrtag_word new_object(struct ptrtag_scheme s, enum tag tag,
				   const void *contents, size_t size)
{
	/* At least 8 bytes, or an allocator may align it to less. */
	void *object = calloc(1, size + 8);
	ptrtag_word w;

	if (!object || !ptrtag_pack(s, object, tag, &w))
		fail("out of memory", "");
	memcpy(object, contents, size);
	return w; /* NOLINT(clang-analyzer-unix.Malloc): the word holds it */
}

PTRTAG_BODY ptrtag_word from_double(struct ptrtag_scheme s, double d)
{
	ptrtag_word w;

	return ptrtag_pack_double(s, d, &w) ?
		       w :
		       new_object(s, BOXED_DOUBLE, &d, sizeof(d));
}

PTRTAG_BODY double to_double(struct ptrtag_scheme s, ptrtag_word w)
{
	if (ptrtag_is_double(s, w))
		return ptrtag_double(s, w);
	if (ptrtag_is_int(s, w))
		return (double)ptrtag_int(s, w);
	if (!ptrtag_has_tag(s, w, BOXED_DOUBLE))
		fail("not a number", "");
	return *(double *)ptrtag_ptr_as(s, w, BOXED_DOUBLE);
}

PTRTAG_BODY ptrtag_word nil(struct ptrtag_scheme s)
{
	return ptrtag_pack_unchecked(s, NULL, PAIR);
}

PTRTAG_BODY ptrtag_word truth(struct ptrtag_scheme s, bool holds)
{
	return ptrtag_pack_int_unchecked(s, holds);
}

PTRTAG_BODY bool is_pair(struct ptrtag_scheme s, ptrtag_word w)
{
	return ptrtag_has_tag(s, w, PAIR) && !ptrtag_same(w, nil(s));
}

PTRTAG_BODY struct pair *to_pair(struct ptrtag_scheme s, ptrtag_word w)
{
	if (!is_pair(s, w))
		fail("not a pair", "");
	return ptrtag_ptr_as(s, w, PAIR);
}

PTRTAG_BODY bool are_equal(struct ptrtag_scheme s, ptrtag_word a, ptrtag_word b)
{
	if (ptrtag_has_tag(s, a, STRING) && ptrtag_has_tag(s, b, STRING))
		return !strcmp(ptrtag_ptr(s, a), ptrtag_ptr(s, b));
	if (ptrtag_are_ints(s, a, b) || ptrtag_has_tag(s, a, PAIR) ||
	    ptrtag_has_tag(s, b, PAIR) || ptrtag_has_tag(s, a, STRING) ||
	    ptrtag_has_tag(s, b, STRING))
		return ptrtag_same(a, b);
	return to_double(s, a) == to_double(s, b);
}

/* Speed does not matter here, so one copy serves every scheme. */
static void print(struct ptrtag_scheme s, ptrtag_word w)
{
	if (ptrtag_is_int(s, w)) {
		printf("%lld", (long long)ptrtag_int(s, w));
	} else if (ptrtag_has_tag(s, w, STRING)) {
		fputs(ptrtag_ptr(s, w), stdout);
	} else if (ptrtag_has_tag(s, w, PAIR)) {
		putchar('(');
		for (const char *gap = ""; is_pair(s, w);
		     w = to_pair(s, w)->cdr, gap = " ") {
			fputs(gap, stdout);
			print(s, to_pair(s, w)->car);
		}
		if (!ptrtag_same(w, nil(s))) {
			fputs(" . ", stdout);
			print(s, w);
		}
		putchar(')');
	} else {
		printf("%.15g", to_double(s, w));
	}
}

/* --- The loop. */

PTRTAG_SPECIALISE(&needs, void, run,
		  (struct ptrtag_scheme s, const struct instruction *next),
		  (s, next))
{
	const struct instruction *calls[MAX_DEPTH];
	ptrtag_word stack[MAX_DEPTH + 1], a = { 0 }, b = { 0 };
	size_t depth = 0, nr_calls = 0;

	for (;;) {
		const struct instruction *now = next++;
		size_t takes = now->opcode < CAR ? 2 : now->opcode < PUSH;

		if (depth < takes || depth >= MAX_DEPTH ||
		    nr_calls == MAX_DEPTH)
			fail(depth < takes ? "the stack is empty" :
					     "the stack is full",
			     "");
		if (takes == 2)
			b = stack[--depth];
		if (takes)
			a = stack[--depth];

		switch (now->opcode) {
		case ADD:
			if (!ptrtag_are_ints(s, a, b) ||
			    !ptrtag_int_add(s, a, b, &a))
				a = from_double(s, to_double(s, a) +
							   to_double(s, b));
			break;
		case SUBTRACT:
			if (!ptrtag_are_ints(s, a, b) ||
			    !ptrtag_int_sub(s, a, b, &a))
				a = from_double(s, to_double(s, a) -
							   to_double(s, b));
			break;
		case MULTIPLY:
			if (!ptrtag_are_ints(s, a, b) ||
			    !ptrtag_int_mul(s, a, b, &a))
				a = from_double(s, to_double(s, a) *
							   to_double(s, b));
			break;
		case DIVIDE:
			a = from_double(s, to_double(s, a) / to_double(s, b));
			break;
		case LESS:
			a = truth(s, ptrtag_are_ints(s, a, b) ?
					     ptrtag_int_less(s, a, b) :
					     to_double(s, a) < to_double(s, b));
			break;
		case EQUAL:
			a = truth(s, are_equal(s, a, b));
			break;
		case CONS:
			a = new_object(s, PAIR, &(struct pair){ a, b },
				       sizeof(struct pair));
			break;
		case SWAP:
			stack[depth++] = b;
			break;
		case OVER:
			stack[depth++] = a;
			stack[depth++] = b;
			break;
		case CAR:
			a = to_pair(s, a)->car;
			break;
		case CDR:
			a = to_pair(s, a)->cdr;
			break;
		case IS_NIL:
			a = truth(s, ptrtag_same(a, nil(s)));
			break;
		case DUP:
			stack[depth++] = a;
			break;
		case PUSH:
			a = now->value;
			break;
		case PRINT:
			print(s, a);
			putchar('\n');
			continue;
		case DROP:
			continue;
		case JUMP_UNLESS:
			if (ptrtag_same(a, truth(s, false)))
				next = &code[now->target];
			continue;
		case CALL:
			calls[nr_calls++] = next;
			next = &code[now->target];
			continue;
		case JUMP:
			next = &code[now->target];
			continue;
		case RETURN:
			if (!nr_calls)
				return;
			next = calls[--nr_calls];
			continue;
		}
		stack[depth++] = a;
	}
}

/* --- The compiler. */

static char *source;
static struct {
	const char *name;
	size_t start;
} names[MAX_NAMES];
static size_t nr_names;

/* Returns "" at the end. A string keeps its opening quote. */
static const char *next_token(void)
{
	char *token = source + strspn(source, " \t\r\n");

	source = *token == '"' ? strchr(token + 1, '"') :
				 token + strcspn(token, " \t\r\n");
	if (!source)
		fail("a string does not end: ", token);
	if (*source)
		*source++ = '\0';
	return token;
}

static struct instruction *emit(enum opcode opcode)
{
	if (code_size == MAX_CODE)
		fail("the program is too long", "");
	code[code_size].opcode = opcode;
	return &code[code_size++];
}

static ptrtag_word literal(struct ptrtag_scheme s, const char *token)
{
	ptrtag_word w;
	long long i;
	char *end;
	double d;

	if (*token == '"')
		return new_object(s, STRING, token + 1, strlen(token + 1));
	if (!strcmp(token, "nil"))
		return nil(s);
	/* What strtoll() clamps is too wide for any word. */
	i = strtoll(token, &end, 10);
	if (!*end && ptrtag_pack_int(s, i, &w))
		return w;
	d = strtod(token, &end);
	if (*end)
		fail("unknown word: ", token);
	return from_double(s, d);
}

static bool compile_word(const char *token)
{
	for (size_t i = nr_names; i--;) {
		if (!strcmp(token, names[i].name)) {
			emit(CALL)->target = names[i].start;
			return true;
		}
	}
	for (size_t i = 0; i < sizeof(spellings) / sizeof(spellings[0]); i++) {
		if (!strcmp(token, spellings[i])) {
			emit((enum opcode)i);
			return true;
		}
	}
	return false;
}

/* Compiles up to the token @end or @other_end; returns whether it was @end. */
static bool compile(struct ptrtag_scheme s, const char *end,
		    const char *other_end)
{
	for (;;) {
		const char *token = next_token();
		struct instruction *jump;
		size_t start = code_size;

		if (!strcmp(token, end) || !strcmp(token, other_end))
			return !strcmp(token, end);
		if (!*token)
			fail("missing: ", end);

		if (!strcmp(token, "if")) {
			jump = emit(JUMP_UNLESS);
			if (!compile(s, "then", "else")) {
				jump->target = code_size + 1;
				jump = emit(JUMP);
				compile(s, "then", "then");
			}
			jump->target = code_size;
		} else if (!strcmp(token, "begin")) {
			compile(s, "until", "until");
			emit(JUMP_UNLESS)->target = start;
		} else if (!strcmp(token, ":")) {
			if (nr_names == MAX_NAMES)
				fail("too many definitions", "");
			jump = emit(JUMP);
			names[nr_names].name = next_token();
			names[nr_names++].start = code_size;
			compile(s, ";", ";");
			emit(RETURN);
			jump->target = code_size;
		} else if (!compile_word(token)) {
			emit(PUSH)->value = literal(s, token);
		}
	}
}

int main(int argc, char **argv)
{
	struct ptrtag_scheme s;

	if (argc != 2)
		fail("usage: interpreter PROGRAM", "");
	if (ptrtag_select(&needs, &s) < 0)
		fail("no safe scheme: ", strerror(errno));

	source = argv[1];
	compile(s, "", "");
	emit(RETURN);
	run(s, code);
	return fflush(stdout) ? 1 : 0;
}
