/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the BPF programs and their loader share. The includer defines __u64 and so on. */
#ifndef PTRTAG_BPF_EVENTS_H
#define PTRTAG_BPF_EVENTS_H

#define COMMAND_SIZE 16
#define EXEC_PATH_SIZE 4096

/* identifier, and name in the output */
#define EACH_USE(each)                                                    \
	each(HIGH_MAPPINGS, "high_mappings") each(LAM, "lam")             \
		each(TAGGED_ADDR_ABI, "tagged_addr_abi") each(MTE, "mte") \
			each(X32, "x32") each(OTHER_32_BIT, "32_bit")

enum use {
#define USE_ID(id, name) USE_##id,
	EACH_USE(USE_ID) NR_USES
};

#define USE(id) (1U << USE_##id)

/* As the loader's PID namespace numbers them; 0 for a task outside it. */
struct identity {
	__u32 pid, tid;
	char command[COMMAND_SIZE];
};

/* From the iterators: one for each thread, and one for each high mapping. */
struct sighting {
	struct identity who;
	__u32 uses, unused;
	__u64 last_address;
};

enum event_kind {
	EVENT_HIGH_MAPPING,
	EVENT_TAGGING_ON,
	EVENT_X32_EXEC,
	EVENT_FAULT,
	EVENT_X32_CALL,
	NR_EVENT_KINDS
};

enum mapping_call {
	CALL_MMAP,
	CALL_MREMAP,
	CALL_SHMAT
};

enum fault_cause {
	FAULT_NON_CANONICAL,
	FAULT_ABOVE_WINDOW,
	FAULT_TAG_CHECK,
	FAULT_SIGNATURE
};

struct event {
	__u64 ns; /* CLOCK_MONOTONIC */
	struct identity who;
	__u32 kind, unused;
	union {
		struct {
			__u64 address, length;
			__u32 call, no_access;
		} mapping;
		__u32 switched_on; /* USE() bits */
		struct {
			__u64 address,
				ip; /* the address is 0 if the CPU gives none */
			__u32 cause, signal;
		} fault;
		struct {
			__s64 result;
			__u32 number, returned;
		} call;
	};
	char path[]; /* EVENT_X32_EXEC has EXEC_PATH_SIZE bytes of it */
};

#endif
