// SPDX-License-Identifier: GPL-2.0
/*
 * vm.mmap_rnd_bits, which only root may read. The variable is not exported to
 * modules, so this reads the sysctl, with the kernel's own credentials.
 */
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/kernel.h>
#include <linux/magic.h>
#include <linux/namei.h>
#include <linux/sched/task.h>
#include <linux/string.h>

#include "facts.h"

/* The reader's mount namespace could have any other file at that path. */
static bool is_the_sysctl(const struct dentry *dentry)
{
	return dentry->d_sb->s_magic == PROC_SUPER_MAGIC &&
	       !strcmp(dentry->d_name.name, "mmap_rnd_bits") &&
	       !strcmp(dentry->d_parent->d_name.name, "vm");
}

static unsigned int read_number(const struct path *path,
				const struct cred *cred)
{
	struct file *file = dentry_open(path, O_RDONLY, cred);
	const struct cred *readers;
	unsigned int number;
	char text[16] = "";
	loff_t pos = 0;

	if (IS_ERR(file))
		return 0;
	/* A sysctl checks its reader at each read, and not at open. */
	readers = override_creds(cred);
	kernel_read(file, text, sizeof(text) - 1, &pos);
	revert_creds(readers);
	fput(file);
	return kstrtouint(text, 10, &number) ? 0 : number;
}

unsigned int ptrtag_read_entropy(void)
{
	unsigned int bits = 0;
	struct cred *cred;
	struct path path;

	/* The path is looked up as the reader, so nothing else gets opened. */
	if (kern_path("/proc/sys/vm/mmap_rnd_bits", 0, &path))
		return 0;
	cred = is_the_sysctl(path.dentry) ? prepare_kernel_cred(&init_task) :
					    NULL;
	if (cred) {
		bits = read_number(&path, cred);
		put_cred(cred);
	}
	path_put(&path);
	return bits;
}
