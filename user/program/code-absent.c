// SPDX-License-Identifier: MIT
/* Stands in for code/, in a build with WITH_CAPSTONE=n. */
#include "code/code.h"

struct code *open_code(const struct abi *abi, const struct region *regions,
		       size_t nr_regions, const char **why_not)
{
	(void)abi;
	(void)regions;
	(void)nr_regions;
	*why_not = "this ptrtag was built with WITH_CAPSTONE=n";
	return NULL;
}

void close_code(struct code *code)
{
	(void)code;
}

bool find_sites(struct code *code, struct program *program)
{
	(void)code;
	(void)program;
	return false;
}

uint64_t find_page_size_test(struct code *code, uint64_t message)
{
	(void)code;
	(void)message;
	return 0;
}

size_t find_arguments(struct code *code, uint64_t message,
		      struct argument arguments[MOST_ARGUMENTS])
{
	(void)code;
	(void)message;
	(void)arguments;
	return 0;
}
