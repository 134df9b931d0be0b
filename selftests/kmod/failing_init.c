// SPDX-License-Identifier: GPL-2.0
/* The real module, but the last step of its init fails. */
#include <linux/kobject.h>
#include <linux/module.h>
#include <linux/sysfs.h>

#define sysfs_create_group(kobj, group) (-ENOSPC)

#include "entropy.c"
#include "main.c"
#include ARCH_FILE
