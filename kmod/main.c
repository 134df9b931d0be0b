// SPDX-License-Identifier: GPL-2.0
/*
 * /sys/kernel/ptrtag: which pointer bits this host uses.
 *
 * Only mmap_rnd_bits can change after boot. The other facts are read once, at
 * load, which also makes them the same for every reader.
 */
#include <linux/kobject.h>
#include <linux/module.h>
#include <linux/sysfs.h>
#include <linux/utsname.h>

#include "facts.h"

struct fact_file {
	struct kobj_attribute attribute;
	const void *value;
};

static struct ptrtag_facts facts __ro_after_init;
static struct kobject *directory;

/* clang-format off */
static const char *const state_words[] = {
#define PTRTAG_STATE(id, word) \
	[id] = (word),
#include "fact-table.h"
};
/* clang-format on */

static const void *value_of(struct kobj_attribute *attr)
{
	return container_of(attr, struct fact_file, attribute)->value;
}

static ssize_t show_text(struct kobject *kobj, struct kobj_attribute *attr,
			 char *buf)
{
	const char *const *text = value_of(attr);

	return sysfs_emit(buf, "%s\n", *text);
}

static ssize_t show_state(struct kobject *kobj, struct kobj_attribute *attr,
			  char *buf)
{
	const enum ptrtag_state *state = value_of(attr);

	return sysfs_emit(buf, "%s\n", state_words[*state]);
}

static ssize_t show_number(struct kobject *kobj, struct kobj_attribute *attr,
			   char *buf)
{
	const unsigned int *stored = value_of(attr);
	unsigned int number = *stored;

	if (stored == &facts.mmap_rnd_bits)
		number = ptrtag_read_entropy();
	if (!number)
		return sysfs_emit(buf, "%s\n", state_words[PTRTAG_UNKNOWN]);
	return sysfs_emit(buf, "%u\n", number);
}

static struct fact_file files[] = {
#define PTRTAG_SYSFS_FACT(name, type, ...) \
	{ __ATTR(name, 0444, show_##type, NULL), &facts.name },
#include "fact-table.h"
};

static struct attribute *fact_attributes[ARRAY_SIZE(files) + 1];

static const struct attribute_group fact_group = {
	.attrs = fact_attributes,
};

static void __init read_facts(void)
{
	/* Not uname(): setarch changes what that says for one task. */
	facts.arch = init_utsname()->machine;
	facts.word_bits = BITS_PER_LONG;
	facts.page_size = PAGE_SIZE;

	/* Each feature belongs to one architecture, which overrides this. */
	facts.tbi = PTRTAG_ABSENT;
	facts.mte = PTRTAG_ABSENT;
	facts.pac = PTRTAG_ABSENT;
	facts.lam = PTRTAG_ABSENT;
	facts.pointer_masking = PTRTAG_ABSENT;
	facts.x32 = PTRTAG_ABSENT;

	ptrtag_read_arch(&facts);
}

static int __init ptrtag_init(void)
{
	size_t i;
	int err;

	read_facts();
	for (i = 0; i < ARRAY_SIZE(files); i++)
		fact_attributes[i] = &files[i].attribute.attr;

	directory = kobject_create_and_add("ptrtag", kernel_kobj);
	if (!directory)
		return -ENOMEM;

	err = sysfs_create_group(directory, &fact_group);
	if (err)
		kobject_put(directory);
	return err;
}

static void __exit ptrtag_exit(void)
{
	/* This waits for readers, so none is left running our code. */
	sysfs_remove_group(directory, &fact_group);
	kobject_put(directory);
}

module_init(ptrtag_init);
module_exit(ptrtag_exit);

MODULE_DESCRIPTION(
	"Reports address widths and pointer-tagging features in sysfs");
MODULE_LICENSE("GPL");
