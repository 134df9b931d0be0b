// SPDX-License-Identifier: GPL-2.0
/* The build compiles this with -ffast-math. */
#include "doubles.c" // NOLINT(bugprone-suspicious-include)
