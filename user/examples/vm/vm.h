/* SPDX-License-Identifier: MIT */
/*
 * A small stack language with a bytecode VM and a collector.
 *
 *	vm ': square dup * ; 12 square . "pi" 3.14 nil cons cons .'
 *
 * Literals: integers, doubles, "strings", nil, true and false.
 * Words: + - * / < = cons car cdr nil? dup drop swap over rot .
 * Control: if ... else ... then, begin ... until, and : name ... ;
 * Only false and nil are false. An integer that overflows becomes a double.
 */
#ifndef VM_H
#define VM_H

#include "value.h"

#define MAX_CODE 4096
#define MAX_DEPTH 1024

struct pair {
	value car, cdr;
};

/* Name, spelling, and how many values it takes from the stack. */
/* clang-format off */
#define EACH_OPCODE(row)                                                       \
	row(ADD, "+", 2) row(SUBTRACT, "-", 2) row(MULTIPLY, "*", 2)           \
	row(DIVIDE, "/", 2) row(LESS, "<", 2) row(EQUAL, "=", 2)               \
	row(CONS, "cons", 2) row(CAR, "car", 1) row(CDR, "cdr", 1)             \
	row(IS_NIL, "nil?", 1) row(DUP, "dup", 1) row(DROP, "drop", 1)         \
	row(SWAP, "swap", 2) row(OVER, "over", 2) row(ROTATE, "rot", 3)        \
	row(PRINT, ".", 1) row(PUSH, "", 0) row(JUMP_UNLESS, "", 1)            \
	row(JUMP, "", 0) row(CALL, "", 0) row(RETURN, "", 0)

#define NAME_OF_OPCODE(name, ...) name,
enum opcode { EACH_OPCODE(NAME_OF_OPCODE) };
/* clang-format on */

struct instruction {
	enum opcode opcode;
	unsigned int target;
	value literal;
};

struct program {
	struct instruction code[MAX_CODE];
	unsigned int size;
};

/* main.c: leaves the program that is being compiled or run, by longjmp. */
_Noreturn void fail(const char *why, const char *what);

/* compile.c: it cuts @source into tokens, in place. */
void compile(struct program *program, char *source);

/* run.c */
void run(const struct program *program);

/* print.c */
void print(value v);

/* heap.c: allocating never collects, so a caller's values need no protection. */
void *allocate(size_t size);
extern bool heap_is_crowded;

/* Frees all that neither a literal nor one of the @n @roots leads to. */
void collect(const struct program *program, const value *roots, size_t n);

#endif
