// SPDX-License-Identifier: MIT
/* From text to instructions, in one pass. */
#include <stdlib.h>
#include <string.h>

#include "vm.h"

#define MAX_NAMES 64
#define MAX_NESTING 64
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SPELLING_OF_OPCODE(name, spelling, ...) spelling,

struct compiler {
	struct program *program;
	char *source;
	struct {
		const char *name;
		unsigned int start;
	} names[MAX_NAMES];
	unsigned int nr_names, nesting;
};

static const struct {
	const char *spelling;
	value meaning;
} constants[] = {
	{ "nil", PTRTAG_INIT(value, nil) },
	{ "true", PTRTAG_INIT(value, boolean, true) },
	{ "false", PTRTAG_INIT(value, boolean, false) },
};

/* Returns "" at the end. A string keeps its opening quote. */
static const char *next_token(struct compiler *c)
{
	char *token = c->source + strspn(c->source, " \t\r\n");

	c->source = *token == '"' ? strchr(token + 1, '"') :
				    token + strcspn(token, " \t\r\n");
	if (!c->source)
		fail("a string does not end: ", token);
	if (*c->source)
		*c->source++ = '\0';
	return token;
}

static struct instruction *emit(struct compiler *c, enum opcode opcode)
{
	struct program *program = c->program;

	if (program->size == MAX_CODE)
		fail("the program is too long", "");
	program->code[program->size] = (struct instruction){ .opcode = opcode };
	return &program->code[program->size++];
}

static value literal(const char *token)
{
	size_t length = strlen(token);
	long long i;
	char *end;
	double d;
	value v;

	if (*token == '"')
		return value_from_string(
			memcpy(allocate(length), token + 1, length));
	for (size_t k = 0; k < COUNT(constants); k++)
		if (!strcmp(token, constants[k].spelling))
			return constants[k].meaning;
	/* What strtoll() clamps is too wide for an integer. */
	i = strtoll(token, &end, 10);
	if (!*end && value_try_from_integer(i, &v))
		return v;
	d = strtod(token, &end);
	if (*end)
		fail("unknown word: ", token);
	return value_from_number(d);
}

static void compile_word(struct compiler *c, const char *token)
{
	static const char *const spellings[] = { EACH_OPCODE(
		SPELLING_OF_OPCODE) };

	for (size_t i = c->nr_names; i--;) {
		if (!strcmp(token, c->names[i].name)) {
			emit(c, CALL)->target = c->names[i].start;
			return;
		}
	}
	for (size_t i = 0; i < COUNT(spellings); i++) {
		if (!strcmp(token, spellings[i])) {
			emit(c, (enum opcode)i);
			return;
		}
	}
	emit(c, PUSH)->literal = literal(token);
}

/* Compiles up to the token @end or @other_end; returns whether it was @end. */
static bool compile_until(struct compiler *c, const char *end,
			  const char *other_end)
{
	const struct program *program = c->program;
	const char *token;

	if (++c->nesting > MAX_NESTING)
		fail("the program is nested too deep", "");
	while (token = next_token(c),
	       strcmp(token, end) != 0 && strcmp(token, other_end) != 0) {
		unsigned int start = program->size;
		struct instruction *jump;

		if (!*token)
			fail("missing: ", end);
		if (!strcmp(token, "if")) {
			jump = emit(c, JUMP_UNLESS);
			if (!compile_until(c, "then", "else")) {
				jump->target = program->size + 1;
				jump = emit(c, JUMP);
				compile_until(c, "then", "then");
			}
			jump->target = program->size;
		} else if (!strcmp(token, "begin")) {
			compile_until(c, "until", "until");
			emit(c, JUMP_UNLESS)->target = start;
		} else if (!strcmp(token, ":")) {
			if (c->nr_names == MAX_NAMES)
				fail("too many definitions", "");
			jump = emit(c, JUMP);
			c->names[c->nr_names].name = next_token(c);
			c->names[c->nr_names++].start = program->size;
			compile_until(c, ";", ";");
			emit(c, RETURN);
			jump->target = program->size;
		} else {
			compile_word(c, token);
		}
	}
	c->nesting--;
	return !strcmp(token, end);
}

void compile(struct program *program, char *source)
{
	struct compiler c = { .program = program, .source = source };

	program->size = 0;
	compile_until(&c, "", "");
	emit(&c, RETURN);
}
