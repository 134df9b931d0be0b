/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The settings and the helper that both objects have. */
#ifndef PTRTAG_BPF_COMMON_H
#define PTRTAG_BPF_COMMON_H

#include "kernel.h"

#include "events.h"

#define MAX_PID_NS_LEVEL 32

char LICENSE[] SEC("license") = "Dual MIT/GPL";

const volatile __u64 window_end;
const volatile __u32 pid_namespace; /* its inode; 0 for the first one */

static __noinline __u32 number_of(const struct pid *pid)
{
	__u32 deepest = BPF_CORE_READ(pid, level);
	const char *first =
		__builtin_preserve_access_index((const char *)pid->numbers);

	for (__u32 level = 0; level <= MAX_PID_NS_LEVEL; level++) {
		const struct upid *upid =
			(const void *)(first +
				       level * bpf_core_type_size(struct upid));

		/* Or clang 19 joins the two bounds, and Linux 6.1 cannot see that the loop ends. */
		barrier_var(deepest);
		if (level > deepest)
			break;
		if (!pid_namespace ||
		    BPF_CORE_READ(upid, ns, ns.inum) == pid_namespace)
			return (__u32)BPF_CORE_READ(upid, nr);
	}
	return 0;
}

static __always_inline void identify(struct identity *who,
				     const struct task_struct *task)
{
	const struct task_struct *leader = BPF_CORE_READ(task, group_leader);

	__builtin_memset(who, 0, sizeof(*who));
	who->pid = number_of(BPF_CORE_READ(leader, thread_pid));
	who->tid = number_of(BPF_CORE_READ(task, thread_pid));
	BPF_CORE_READ_STR_INTO(&who->command, leader, comm);
}

#endif
