/* SPDX-License-Identifier: MIT */
/* Before loading an object, and after failing to. */
#ifndef PTRTAG_TRACE_LIBBPF_LOADING_H
#define PTRTAG_TRACE_LIBBPF_LOADING_H

#include "trace/trace.h"

/* What common.h calls its settings. */
struct settings {
	uint64_t window_end;
	uint32_t pid_namespace;
};

/* Fails if BPF cannot work here, and says why. */
bool prepare_loading(struct settings *settings, const struct ptrtag_facts *host,
		     struct error *error);

/* Explains errno, with libbpf's first warning since the last call. Returns false. */
bool explain_failure(const char *attempt, struct error *error);

#endif
