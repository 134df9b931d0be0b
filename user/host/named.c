// SPDX-License-Identifier: MIT
#include <string.h>

#include "common/embed.h"
#include "common/json.h"
#include "common/print.h"
#include "named.h"

/* identifier, name, guest, where people meet it */
/* clang-format off */
#define EACH_GUEST_HOST(row)                                                                                   \
	row(x86,   "x86-64",       "x86-6.12",         "most PCs, servers and cloud instances")                 \
	row(la57,  "x86-64-la57",  "x86-6.12-la57",    "newer Xeon and EPYC servers, with 5-level paging")      \
	row(i386_, "i386",         "i386-6.1",         "old PCs and embedded boards with a 32-bit kernel")      \
	row(arm,   "arm64",        "arm64-6.12-a53",   "most arm64 servers, such as Graviton and Ampere")       \
	row(a64k,  "arm64-64k",    "arm64-6.12-64k",   "RHEL 8, and 64K kernels for NVIDIA Grace")              \
	row(a39,   "arm64-39",     "arm64-6.12-39",    "Raspberry Pi OS, Chromebooks and many boards")          \
	row(a16k,  "arm64-16k",    "arm64-6.12-16k47", "Raspberry Pi 5, and Asahi Linux on Apple silicon")      \
	row(a52,   "arm64-52",     "arm64-6.12-max",   "CPUs with LPA2, under Linux 6.9 or later")              \
	row(mte,   "arm64-mte",    "arm64-6.12-mte48", "CPUs with memory tagging, such as AmpereOne")           \
	row(sv39,  "riscv64-sv39", "riscv-6.12-sv39",  "most RISC-V boards, such as the VisionFive 2")          \
	row(sv48,  "riscv64-sv48", "riscv-6.12-sv48",  "larger RISC-V cores, such as SiFive's P550")            \
	row(sv57,  "riscv64-sv57", "riscv-6.12-sv57",  "QEMU's default RISC-V CPU, as in many build farms")     \
	row(ppc,   "ppc64le",      "ppc64le-6.1",      "IBM POWER servers, with 64K pages")                     \
	row(s390,  "s390x",        "s390x-6.1",        "IBM Z and LinuxONE mainframes")                         \
	row(loong, "loongarch64",  "loong64-6.12",     "Loongson desktops and servers")
/* clang-format on */

#define EMBED_REPORT(id, name, guest, where) \
	EMBED(id, "user/examples/fleet/" guest ".json");
#define ROW(id, name, guest, where) { name, where, guest, id##_start, NULL },

EACH_GUEST_HOST(EMBED_REPORT)

/* Android's libc opts every process in to tagged addresses, and tags the top byte. */
#define ANDROID_HEAP                                  \
	"{\"heap_tag_mask\": \"0xff00000000000000\"," \
	"\"heap_tags_in_use\": \"0xff00000000000000\"}"

const struct named_host named_hosts[NR_NAMED_HOSTS] = {
	EACH_GUEST_HOST(ROW){
		"android",
		"phones; derived from arm64-39, with a tagged top byte",
		"arm64-6.12-39", a39_start, ANDROID_HEAP },
};

const struct named_host *find_named_host(const char *name)
{
	for_each(host, named_hosts)
		if (!strcasecmp(name, host->name))
			return host;
	return NULL;
}

static void apply_changes(json_t *report, const char *text)
{
	json_t *changes = or_out_of_memory(json_loads(text, 0, NULL)), *value;
	const char *fact;

	json_object_foreach(changes, fact, value) {
		json_put(report, fact, json_incref(value));
		json_put(json_object_get(report, "sources"), fact,
			 json_string("derived"));
	}
	json_decref(changes);
}

json_t *named_host_to_json(const struct named_host *host)
{
	json_t *report = or_out_of_memory(json_loads(host->text, 0, NULL));

	json_put(report, "host", json_string(host->name));
	json_put(report, "where", json_string(host->where));
	json_put(report, host->changes ? "derived_from" : "guest",
		 json_string(host->guest));
	/* When the guest ran, and which processes, says nothing about such hosts. */
	json_object_del(report, "time");
	json_object_del(report, "usage");
	if (host->changes)
		apply_changes(report, host->changes);
	return report;
}

void load_named_host(struct report *report, const struct named_host *host)
{
	json_t *json = named_host_to_json(host);
	struct error error;

	if (!report_from_json(report, json, &error))
		die("%s: %s", host->name, error.text);
	json_decref(json);
}
