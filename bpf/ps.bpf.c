// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Iterators over what runs now. */
#include "common.h"

#define PF_KTHREAD 0x00200000
#define LARGEST_32_BIT_TASK (1ULL << 32)

/*
 * Never used. Without a map, libbpf 1.1 takes this object's BTF for optional: it
 * goes on when reading that runs out of memory, and then crashes.
 */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} requires_btf SEC(".maps");

#ifdef FOR_x86

#define MM_CONTEXT_IA32 1

/*
 * A 32-bit task is known by its small address space, as the flag for it differs
 * between kernels.
 */
static __always_inline __u32 uses_of(struct task_struct *task,
				     struct mm_struct *mm)
{
	if (mm->task_size <= LARGEST_32_BIT_TASK)
		return BPF_CORE_READ_BITFIELD_PROBED(mm, context.flags) &
				       MM_CONTEXT_IA32 ?
			       USE(OTHER_32_BIT) :
			       USE(X32);
	(void)task;
	return bpf_core_field_exists(mm->context.untag_mask) &&
			       ~mm->context.untag_mask ?
		       USE(LAM) :
		       0;
}

#else

#define TIF_TAGGED_ADDR (1UL << 26)
#define SCTLR_TAG_CHECK_MODE (3ULL << 38)

static __always_inline __u32 uses_of(struct task_struct *task,
				     struct mm_struct *mm)
{
	return (mm->task_size <= LARGEST_32_BIT_TASK ? USE(OTHER_32_BIT) : 0) |
	       (task->thread_info.flags & TIF_TAGGED_ADDR ?
			USE(TAGGED_ADDR_ABI) :
			0) |
	       (task->thread.sctlr_user & SCTLR_TAG_CHECK_MODE ? USE(MTE) : 0);
}

#endif

static __always_inline void tell(struct bpf_iter_meta *meta,
				 struct task_struct *task, __u32 uses,
				 __u64 last_address)
{
	struct sighting sighting = { .uses = uses,
				     .last_address = last_address };

	identify(&sighting.who, task);
	bpf_seq_write(meta->seq, &sighting, sizeof(sighting));
}

SEC("iter/task")
int each_thread(struct bpf_iter__task *context)
{
	struct task_struct *task = context->task;
	struct mm_struct *mm = task ? task->mm : NULL;

	/* During exec, the new address space has no size yet. */
	if (mm && !(task->flags & PF_KTHREAD))
		tell(context->meta, task, mm->task_size ? uses_of(task, mm) : 0,
		     0);
	return 0;
}

/* The kernel steps probed instructions in a page at the very top, which the program never sees. */
static __always_inline bool is_uprobes_page(struct vm_area_struct *vma)
{
	struct mm_struct *mm = vma->vm_mm;

	return bpf_core_field_exists(mm->uprobes_state.xol_area) &&
	       BPF_CORE_READ(mm, uprobes_state.xol_area, vaddr) ==
		       vma->vm_start;
}

SEC("iter/task_vma")
int each_mapping(struct bpf_iter__task_vma *context)
{
	struct vm_area_struct *vma = context->vma;
	struct task_struct *task = context->task;

	if (task && vma && vma->vm_end > window_end && !is_uprobes_page(vma))
		tell(context->meta, task, USE(HIGH_MAPPINGS), vma->vm_end - 1);
	return 0;
}
