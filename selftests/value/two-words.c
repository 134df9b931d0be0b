// SPDX-License-Identifier: GPL-2.0
#define PTRTAG_TWO_WORDS
#include "operations.c" // NOLINT(bugprone-suspicious-include)
