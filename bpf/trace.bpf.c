// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Events as they happen. System calls are hooked where they return, each at its
 * own function: a system-call tracepoint would slow every call of every task.
 */
#include "common.h"

#define MAX_ERRNO 4095
#define SIGBUS 7
#define SIGSEGV 11
#define SEGV_MAPERR 1
/* An offset from NULL or from MAP_FAILED is an ordinary mistake. */
#define JUST_BELOW_NULL (-(1ULL << 20))
/*
 * On arm64, bit 55 says whether an address is the kernel's, so no signature
 * changes it.
 */
#define BIT_55 (1ULL << 55)

const volatile bool only_followed;
const volatile __u32 va_bits;
const volatile __u64 signature_bits; /* where PAC signs; 0 without it */

__u64 lost_events, lost_children;

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
} events SEC(".maps");

#define TASK_STORAGE(name)                               \
	struct {                                         \
		__uint(type, BPF_MAP_TYPE_TASK_STORAGE); \
		__uint(map_flags, BPF_F_NO_PREALLOC);    \
		__type(key, int);                        \
		__type(value, __u32);                    \
	} name SEC(".maps")

/*
 * The tasks that are traced. Task storage ends with its task, so a reused PID
 * is not followed.
 */
TASK_STORAGE(followed);

static __always_inline bool is_followed(struct task_struct *task)
{
	return !only_followed ||
	       bpf_task_storage_get(&followed, task, NULL, 0) ||
	       bpf_task_storage_get(&followed, task->group_leader, NULL, 0);
}

/* The caller submits it. */
static __always_inline struct event *start_event(enum event_kind kind,
						 __u64 path_size)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct event *event;

	if (!is_followed(task))
		return NULL;
	event = bpf_ringbuf_reserve(&events, sizeof(*event) + path_size, 0);
	if (!event) {
		__sync_fetch_and_add(&lost_events, 1);
		return NULL;
	}
	__builtin_memset(event, 0, sizeof(*event));
	event->ns = bpf_ktime_get_ns();
	event->kind = kind;
	identify(&event->who, task);
	return event;
}

static __always_inline struct pt_regs *user_registers(void)
{
	return (struct pt_regs *)bpf_task_pt_regs(bpf_get_current_task_btf());
}

static __always_inline void tagging_on(__u32 uses)
{
	struct event *event = uses ? start_event(EVENT_TAGGING_ON, 0) : NULL;

	if (event) {
		event->switched_on = uses;
		bpf_ringbuf_submit(event, 0);
	}
}

static __always_inline void fault(enum fault_cause cause, __u32 signal,
				  __u64 address, __u64 ip)
{
	struct event *event = start_event(EVENT_FAULT, 0);

	if (event) {
		event->fault.cause = cause;
		event->fault.signal = signal;
		event->fault.address = address;
		event->fault.ip = ip;
		bpf_ringbuf_submit(event, 0);
	}
}

/* Arm64 has fexit only from Linux 6.4, so each hook comes in two forms. */
#define ON_RETURN(call, handler)                                       \
	SEC("fexit/" CALL_PREFIX #call)                                \
	int fexit_##call(__u64 *arguments)                             \
	{                                                              \
		handler((struct pt_regs *)arguments[0], arguments[1]); \
		return 0;                                              \
	}                                                              \
	SEC("kretprobe/" CALL_PREFIX #call)                            \
	int kprobe_##call(struct pt_regs *regs)                        \
	{                                                              \
		handler(user_registers(), RESULT(regs));               \
		return 0;                                              \
	}

#ifdef FOR_x86
#include "trace-x86.h"
#else
#include "trace-arm64.h"
#endif

static __always_inline void mapped(enum mapping_call call, __u64 address,
				   __u64 length, bool no_access)
{
	struct event *event;

	if (address + length <= window_end || address >= -(__u64)MAX_ERRNO)
		return;
	event = start_event(EVENT_HIGH_MAPPING, 0);
	if (event) {
		event->mapping.call = call;
		event->mapping.address = address;
		event->mapping.length = length;
		event->mapping.no_access = no_access;
		bpf_ringbuf_submit(event, 0);
	}
}

static __always_inline void after_mmap(struct pt_regs *regs, __u64 address)
{
	mapped(CALL_MMAP, address, SECOND(regs), !(THIRD(regs) & 7));
}

static __always_inline void after_mremap(struct pt_regs *regs, __u64 address)
{
	mapped(CALL_MREMAP, address, THIRD(regs), false);
}

static long take_end(struct task_struct *task, struct vm_area_struct *vma,
		     __u64 *end)
{
	(void)task;
	*end = vma->vm_end;
	return 0;
}

/*
 * shmat takes no length, so we look the mapping up. The length stays 0 if
 * another thread has the mappings locked.
 */
static __always_inline void after_shmat(struct pt_regs *regs, __u64 address)
{
	__u64 end = address;

	(void)regs;
	bpf_find_vma(bpf_get_current_task_btf(), address, take_end, &end, 0);
	mapped(CALL_SHMAT, address, end - address, false);
}

ON_RETURN(mmap, after_mmap)
ON_RETURN(mremap, after_mremap)
ON_RETURN(shmat, after_shmat)

SEC("tp_btf/sched_process_fork")
int on_fork(__u64 *arguments)
{
	struct task_struct *parent = (void *)arguments[0],
			   *child = (void *)arguments[1];

	if (is_followed(parent) &&
	    !bpf_task_storage_get(&followed, child, NULL,
				  BPF_LOCAL_STORAGE_GET_F_CREATE))
		__sync_fetch_and_add(&lost_children, 1);
	return 0;
}

SEC("tp_btf/signal_generate")
int on_signal(__u64 *arguments)
{
	const struct kernel_siginfo *info = (void *)arguments[1];
	__u32 signal = (__u32)arguments[0];
	__u64 address, beyond;
	int code;

	/*
	 * A fault's signal goes to the running task. Where @info is a small
	 * constant and no struct, its fields read as 0.
	 */
	if ((signal != SIGSEGV && signal != SIGBUS) ||
	    arguments[2] != bpf_get_current_task())
		return 0;
	code = BPF_CORE_READ(info, si_code);
	address = (__u64)BPF_CORE_READ(info, _sifields._sigfault._addr);
	beyond = address & ~IGNORED_BITS & -window_end;

	if (signal == SIGSEGV && code == SEGV_MAPERR && beyond &&
	    address < JUST_BELOW_NULL)
		fault(beyond & signature_bits && beyond < BIT_55 ?
			      FAULT_SIGNATURE :
			      FAULT_ABOVE_WINDOW,
		      signal, address, IP(user_registers()));
	else
		look_at_trap(signal, code, address);
	return 0;
}
