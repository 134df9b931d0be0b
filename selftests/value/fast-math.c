// SPDX-License-Identifier: GPL-2.0
/* The build gives this file -ffast-math. */
#include "operations.c" // NOLINT(bugprone-suspicious-include)
