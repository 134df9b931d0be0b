// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "checkpoint.h"

void checkpoint(uint64_t value)
{
	char go;

	if (write(STDOUT_FILENO, &value, sizeof(value)) != sizeof(value) ||
	    read(STDIN_FILENO, &go, 1) != 1)
		_exit(0);
}
