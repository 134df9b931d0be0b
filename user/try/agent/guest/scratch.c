// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scratch.h"

#define MACHINE "/" MACHINE_SHARE
#define ROOT "/" ROOT_SHARE
#define LAYERS "/layers"
#define NEW_ROOT "/new-root"
#define SHARE_OPTIONS "trans=virtio,version=9p2000.L,cache=loose,msize=512000"

static void mount_at(const char *source, const char *path, const char *type,
		     unsigned long flags, const char *options)
{
	mkdir(path, 0755);
	if (mount(source, path, type, flags, options))
		give_up(errno == ENODEV ? "find the kernel's support for" :
					  "mount",
			errno == ENODEV ? type : path);
}

static bool is_directory(const char *path)
{
	struct stat status;

	return !lstat(path, &status) && S_ISDIR(status.st_mode);
}

/* @front, which may be NULL, hides what @back has too. They are named by links, which need no quoting. */
static void mount_layer(const char *path, const char *front, const char *back)
{
	static unsigned int count;
	char directory[32], options[128];
	struct stat status;

	snprintf(directory, sizeof(directory), LAYERS "/%u", count++);
	/* The layer's top gives the whole its owner and mode. */
	if (mkdir(directory, 0755) || chdir(directory) || mkdir("upper", 0) ||
	    mkdir("work", 0) || symlink(back, "back") ||
	    (front && symlink(front, "front")) || stat(back, &status) ||
	    chown("upper", status.st_uid, status.st_gid) ||
	    chmod("upper", status.st_mode))
		give_up("make a scratch layer over", back);
	snprintf(options, sizeof(options),
		 "lowerdir=%sback,upperdir=upper,workdir=work",
		 front ? "front:" : "");
	mount_at("overlay", path, "overlay", 0, options);
}

static void make_parents(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0755);
		*slash = '/';
	}
}

/* Shows the machine's directory at @path inside the other root, behind what that has there. */
static void share_directory(const char *path)
{
	char machine[PATH_MAX], root[PATH_MAX], target[PATH_MAX];
	struct stat status;

	snprintf(machine, sizeof(machine), MACHINE "%s", path);
	snprintf(root, sizeof(root), ROOT "%s", path);
	snprintf(target, sizeof(target), NEW_ROOT "%s", path);
	if (!is_directory(machine) ||
	    (!lstat(root, &status) && !is_directory(root)))
		return;
	make_parents(target);
	mount_layer(target, is_directory(root) ? root : NULL, machine);
}

/* These belong to one system and one architecture. @path may go on below one. */
static bool is_the_systems(const char *path)
{
	static const char *const names[] = { "bin",  "boot",  "dev",   "etc",
					     "lib",  "lib32", "lib64", "libx32",
					     "proc", "sbin",  "sys",   "usr",
					     NULL };
	size_t length = strcspn(path, "/");

	for (const char *const *name = names; *name; name++)
		if (strlen(*name) == length && !strncmp(path, *name, length))
			return true;
	return false;
}

static void share_users_directories(const char *current)
{
	DIR *top = opendir(MACHINE);
	char path[PATH_MAX];

	for (struct dirent *entry; top && (entry = readdir(top));) {
		snprintf(path, sizeof(path), "/%s", entry->d_name);
		if (*entry->d_name != '.' && !is_the_systems(entry->d_name))
			share_directory(path);
	}
	if (top)
		closedir(top);
	snprintf(path, sizeof(path), ROOT "%s", current);
	if (is_the_systems(current + 1) && !is_directory(path))
		share_directory(current);
}

static void copy_file(const char *from, const char *to)
{
	int in = open(from, O_RDONLY | O_CLOEXEC),
	    out = open(to, O_WRONLY | O_CREAT | O_CLOEXEC, 0755);

	if (in < 0 || out < 0 || sendfile(out, in, NULL, INT_MAX) < 0)
		give_up("copy", from);
	close(in);
	close(out);
}

void enter_scratch_root(const struct job *job)
{
	bool has_root = job->settings.has_root;

	if (unshare(CLONE_NEWNS) ||
	    mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL))
		give_up("make", "a mount namespace");
	mount_at(MACHINE_SHARE, MACHINE, "9p", MS_RDONLY, SHARE_OPTIONS);
	if (has_root)
		mount_at(ROOT_SHARE, ROOT, "9p", MS_RDONLY, SHARE_OPTIONS);
	mount_at("tmpfs", LAYERS, "tmpfs", 0, "size=90%");
	mount_layer(NEW_ROOT, NULL, has_root ? ROOT : MACHINE);
	if (has_root)
		share_users_directories(job->directory);

	mount_at("proc", NEW_ROOT "/proc", "proc", 0, NULL);
	mount_at("sysfs", NEW_ROOT "/sys", "sysfs", 0, NULL);
	mount_at("/dev", NEW_ROOT "/dev", NULL, MS_BIND | MS_REC, NULL);
	mount_at("tmpfs", NEW_ROOT "/dev/shm", "tmpfs", 0, NULL);
	if (job->settings.has_tagged_heap)
		copy_file("/tagged-heap.so", NEW_ROOT TAGGED_HEAP);
	if (chdir(NEW_ROOT) || mount(".", "/", NULL, MS_MOVE, NULL) ||
	    chroot("."))
		give_up("enter", "the new root");
}
