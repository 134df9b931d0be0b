/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The part of trace.bpf.c for x86-64: LAM, non-canonical addresses, and x32. */
#define CALL_PREFIX "__x64_sys_"
#define SECOND(r) ((r)->si)
#define THIRD(r) ((r)->dx)
#define RESULT(r) ((r)->ax)
#define IP(r) ((r)->ip)
#define IGNORED_BITS 0ULL /* LAM strips a tag before the page fault */

#define ARCH_ENABLE_TAGGED_ADDR 0x4002
#define SI_KERNEL 0x80
#define TRAP_STACK_SEGMENT 12
#define TRAP_GENERAL_PROTECTION 13
#define NR_GENERAL_REGISTERS 15 /* r15 to di, at the start of pt_regs */
#define ELFCLASS32 1
#define EM_X86_64 62
#define X32_CALL_BIT 30
#define X32_EXECVE 520
#define X32_EXECVEAT 545
#define TS_COMPAT 2

static __always_inline void after_arch_prctl(struct pt_regs *regs, __u64 result)
{
	if ((int)regs->di == ARCH_ENABLE_TAGGED_ADDR && !result)
		tagging_on(USE(LAM));
}

ON_RETURN(arch_prctl, after_arch_prctl)

/*
 * A non-canonical address raises one of two traps, which give no address and
 * have other causes too. So we report one only if some register holds such an
 * address.
 */
static __always_inline void look_at_trap(__u32 signal, int code, __u64 address)
{
	__u64 trap = bpf_get_current_task_btf()->thread.trap_nr;
	__u64 values[NR_GENERAL_REGISTERS], beyond = 0;
	struct pt_regs *regs = user_registers();
	struct mm_struct *mm = bpf_get_current_task_btf()->mm;
	__u64 used = ~0ULL;

	(void)address;
	if (code != SI_KERNEL ||
	    (trap != TRAP_STACK_SEGMENT && trap != TRAP_GENERAL_PROTECTION) ||
	    bpf_core_read(values, sizeof(values), &regs->r15))
		return;
	/* Under LAM, a tagged pointer is a good one. Bit 63 must still be clear. */
	if (bpf_core_field_exists(mm->context.untag_mask))
		used = BPF_CORE_READ(mm, context.untag_mask);
	for (int i = 0; i < NR_GENERAL_REGISTERS; i++) {
		/* Without a branch, for the verifier's sake. */
		__u64 value = values[i] &
			      (used | (__u64)((__s64)values[i] >> 63));

		beyond |= (value + (1ULL << (va_bits - 1))) >> va_bits;
	}
	if (beyond)
		fault(FAULT_NON_CANONICAL, signal, 0, regs->ip);
}

SEC("tp_btf/sched_process_exec")
int on_exec(__u64 *arguments)
{
	struct linux_binprm *program = (void *)arguments[2];
	struct event *event;

	if (program->buf[4] != ELFCLASS32 || program->buf[18] != EM_X86_64)
		return 0;
	event = start_event(EVENT_X32_EXEC, EXEC_PATH_SIZE);
	if (event) {
		bpf_probe_read_kernel_str(event->path, EXEC_PATH_SIZE,
					  program->filename);
		bpf_ringbuf_submit(event, 0);
	}
	return 0;
}

/*
 * The x32 call that a task is in, or 0. It is kept here, as the call may change
 * the task's registers.
 */
TASK_STORAGE(x32_call);

SEC("tp_btf/sys_enter")
int x32_enter(__u64 *arguments)
{
	__u32 number = (__u32)arguments[1], *pending;
	struct task_struct *task;

	if (number >> X32_CALL_BIT != 1)
		return 0;
	task = bpf_get_current_task_btf();
	if (task->thread_info.status & TS_COMPAT || !is_followed(task))
		return 0;
	pending = bpf_task_storage_get(&x32_call, task, NULL,
				       BPF_LOCAL_STORAGE_GET_F_CREATE);
	if (!pending || *pending)
		__sync_fetch_and_add(&lost_events, 1);
	if (pending)
		*pending = number;
	return 0;
}

/*
 * After an exec, the task's registers hold the call's number in the new
 * program's ABI.
 */
static __always_inline bool is_exec(__u32 number)
{
	number &= ~(1U << X32_CALL_BIT);
	return number == X32_EXECVE || number == X32_EXECVEAT;
}

static __always_inline void end_x32_call(bool returned, __s64 result)
{
	__u32 *pending = bpf_task_storage_get(
		&x32_call, bpf_get_current_task_btf(), NULL, 0);
	struct event *event = NULL;
	__u32 number;

	if (!pending || !*pending)
		return;
	/*
	 * Another number means that the kernel skipped this hook when the
	 * pending call ended, so that event is lost. The exceptions are exec,
	 * and sigreturn, which leaves -1.
	 */
	number = (__u32)user_registers()->orig_ax;
	if (number == *pending || (int)number == -1 || is_exec(*pending))
		event = start_event(EVENT_X32_CALL, 0);
	else
		__sync_fetch_and_add(&lost_events, 1);
	if (event) {
		event->call.number = *pending & ~(1U << X32_CALL_BIT);
		event->call.returned = returned;
		event->call.result = result;
		bpf_ringbuf_submit(event, 0);
	}
	*pending = 0;
}

SEC("tp_btf/sys_exit")
int x32_return(__u64 *arguments)
{
	end_x32_call(true, (__s64)arguments[1]);
	return 0;
}

SEC("tp_btf/sched_process_exit")
int x32_exit(__u64 *arguments)
{
	(void)arguments;
	end_x32_call(false, 0);
	return 0;
}
