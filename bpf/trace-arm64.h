/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The part of trace.bpf.c for arm64. */
#define CALL_PREFIX "__arm64_sys_"
#define SECOND(r) ((r)->regs[1])
#define THIRD(r) ((r)->regs[2])
#define RESULT(r) ((r)->regs[0])
#define IP(r) ((r)->pc)
/* A fault's address reaches the tracepoint with its tag, which was not the cause. */
#define IGNORED_BITS (0xffULL << 56)

#define PR_SET_TAGGED_ADDR_CTRL 55
#define PR_TAGGED_ADDR_ENABLE 1
#define PR_MTE_TCF_MASK 6
#define SEGV_MTEAERR 8
#define SEGV_MTESERR 9

static __always_inline void after_prctl(struct pt_regs *regs, __u64 result)
{
	if ((int)regs->orig_x0 == PR_SET_TAGGED_ADDR_CTRL && !result)
		tagging_on((SECOND(regs) & PR_TAGGED_ADDR_ENABLE ?
				    USE(TAGGED_ADDR_ABI) :
				    0) |
			   (SECOND(regs) & PR_MTE_TCF_MASK ? USE(MTE) : 0));
}

ON_RETURN(prctl, after_prctl)

static __always_inline void look_at_trap(__u32 signal, int code, __u64 address)
{
	if (signal == SIGSEGV && (code == SEGV_MTEAERR || code == SEGV_MTESERR))
		fault(FAULT_TAG_CHECK, signal, address, IP(user_registers()));
}
