// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "vm.h"

static void print_nested(value v, unsigned int depth);

static void print_list(value v, unsigned int depth)
{
	if (depth == MAX_DEPTH)
		fail("the list is nested too deep to print", "");
	putchar('(');
	for (const char *gap = ""; value_is_pair(v);
	     v = value_as_pair(v)->cdr, gap = " ") {
		fputs(gap, stdout);
		print_nested(value_as_pair(v)->car, depth + 1);
	}
	if (!value_is_nil(v)) {
		fputs(" . ", stdout);
		print_nested(v, depth + 1);
	}
	putchar(')');
}

static void print_nested(value v, unsigned int depth)
{
	switch (value_type_of(v)) {
	case value_type_nil:
		fputs("nil", stdout);
		break;
	case value_type_boolean:
		fputs(value_as_boolean(v) ? "true" : "false", stdout);
		break;
	case value_type_integer:
		printf("%lld", (long long)value_as_integer(v));
		break;
	case value_type_number:
		printf("%.15g", value_as_number(v));
		break;
	case value_type_pair:
		print_list(v, depth);
		break;
	case value_type_string:
		fputs(value_as_string(v), stdout);
		break;
	}
}

void print(value v)
{
	print_nested(v, 0);
	putchar('\n');
}
