// SPDX-License-Identifier: GPL-2.0
/* Finding cut pointers in JavaScriptCore, against searching its disassembly. */
#include <stdlib.h>

#include "targets.h"

#define ROUNDS 5

/* The library is put alone in a root, so that both read only it. Each must find something. */
static char prepare[] =
	"mkdir -p \"$0\" && cp \"$(selftests/vm/fetch programs amd64)\""
	"/usr/lib/x86_64-linux-gnu/libjavascriptcoregtk-4.0.so.18 \"$0/jsc.so\"";
static char ours[] =
	"\"$1\" inspect --host x86-64-la57 --root \"$0\" /jsc.so | grep -c 'keeps 48 bits'";
static char peer[] =
	"objdump -d --no-show-raw-insn \"$0/jsc.so\" | LC_ALL=C grep -cF '$0xffffffffffff,'";

double measure_inspect_code(void)
{
	char command[PATH_MAX], root[PATH_MAX];
	struct figure figure = { 0 };

	wall_time((char *[]){ "/bin/sh", "-c", prepare, built(root, "jsc-root"),
			      NULL });
	compare_programs(&figure, "JavaScriptCore", wall_time, ROUNDS,
			 (char *[]){ "/bin/sh", "-c", ours, root,
				     built(command, "../ptrtag"), NULL },
			 (char *[]){ "/bin/sh", "-c", peer, root, NULL });
	return figure.worst;
}
