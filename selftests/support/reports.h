/* SPDX-License-Identifier: GPL-2.0 */
/* Reports to feed to the command. */
#ifndef SELFTESTS_REPORTS_H
#define SELFTESTS_REPORTS_H

#define REPORT(members) "{\"format\": 1, " members "}\n"
#define WIDTHS(max, window)                           \
	"\"word_bits\": 64, \"user_bits_max\": " #max \
	", \"user_bits_default\": " #window
#define PLAIN_HEAP ", \"heap_tag_mask\": \"0x0\""

#define LA57_REPORT REPORT("\"host\": \"big\", " WIDTHS(56, 47) PLAIN_HEAP)
#define MTE_REPORT \
	REPORT(WIDTHS(48, 48) ", \"heap_tag_mask\": \"0x0f00000000000000\"")

#endif
