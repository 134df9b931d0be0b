/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The few kernel types that the programs read. libbpf finds each member in the
 * running kernel's BTF, so building needs none.
 */
#ifndef PTRTAG_BPF_KERNEL_H
#define PTRTAG_BPF_KERNEL_H

#include <stdbool.h>

typedef unsigned char __u8;
typedef unsigned short __u16, __be16;
typedef int __s32;
typedef unsigned int __u32, __be32, __wsum;
typedef long long __s64;
typedef unsigned long long __u64;

#include <bpf/bpf_helpers.h>
/* It needs the helpers. */
#include <bpf/bpf_core_read.h>

#define BPF_MAP_TYPE_ARRAY 2
#define BPF_MAP_TYPE_RINGBUF 27
#define BPF_MAP_TYPE_TASK_STORAGE 29
#define BPF_F_NO_PREALLOC 1
#define BPF_LOCAL_STORAGE_GET_F_CREATE 1

#pragma clang attribute push(__attribute__((preserve_access_index)), \
			     apply_to = record)

struct pt_regs {
#ifdef FOR_x86
	unsigned long r15, ax, dx, si, di, orig_ax, ip;
#else
	__u64 regs[31], pc, orig_x0;
#endif
};

struct thread_info {
	unsigned long flags;
	__u32 status;
};

struct thread_struct {
	unsigned long trap_nr;
	__u64 sctlr_user;
};

typedef struct {
	unsigned long flags;
	__u64 untag_mask;
} mm_context_t;

struct xol_area {
	unsigned long vaddr;
};

struct uprobes_state {
	struct xol_area *xol_area;
};

struct mm_struct {
	struct uprobes_state uprobes_state;
	unsigned long task_size;
	mm_context_t context;
};

struct vm_area_struct {
	unsigned long vm_start, vm_end;
	struct mm_struct *vm_mm;
};

struct ns_common {
	unsigned int inum;
};

struct pid_namespace {
	struct ns_common ns;
};

struct upid {
	int nr;
	struct pid_namespace *ns;
};

struct pid {
	unsigned int level;
	struct upid numbers[1];
};

struct task_struct {
	struct thread_info thread_info;
	unsigned int flags;
	struct mm_struct *mm;
	struct task_struct *group_leader;
	struct pid *thread_pid;
	char comm[16];
	struct thread_struct thread;
};

struct linux_binprm {
	const char *filename;
	char buf[256];
};

union __sifields {
	struct {
		void *_addr;
	} _sigfault;
};

struct kernel_siginfo {
	int si_code;
	union __sifields _sifields;
};

struct bpf_iter_meta {
	struct seq_file *seq;
};

struct bpf_iter__task {
	struct bpf_iter_meta *meta;
	struct task_struct *task;
};

struct bpf_iter__task_vma {
	struct bpf_iter_meta *meta;
	struct task_struct *task;
	struct vm_area_struct *vma;
};

#pragma clang attribute pop

#endif
