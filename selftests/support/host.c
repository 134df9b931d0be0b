// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "host.h"

const char *expected(const char *fact)
{
	char name[64];

	snprintf(name, sizeof(name), "EXPECT_%s", fact);
	return getenv(name);
}

bool module_is_loaded(void)
{
	bool loaded = !access(MODULE_DIRECTORY, F_OK);

	if (!loaded && expected("module"))
		abort();
	return loaded;
}

const char *module_file(const char *fact)
{
	static __thread char text[64];
	char path[128];
	ssize_t length;
	int fd;

	snprintf(path, sizeof(path), MODULE_DIRECTORY "/%s", fact);
	fd = open(path, O_RDONLY);
	length = read(fd, text, sizeof(text) - 1);
	close(fd);
	text[length < 0 ? 0 : length] = '\0';
	return text;
}

const char *module_says(const char *fact)
{
	char *text = (char *)module_file(fact);

	text[strcspn(text, "\n")] = '\0';
	return text;
}

bool is_compat_program(void)
{
	struct utsname names;

	uname(&names);
	return sizeof(void *) == 4 && strstr(names.machine, "64");
}

bool state_is_usable(const char *state)
{
	return !strcmp(state, "available") || !strcmp(state, "active");
}

int load_module(const char *name)
{
	char path[256];
	int fd, error;

	snprintf(path, sizeof(path), "%s/%s.ko",
		 getenv("PTRTAG_TEST_MODULES") ?: ".", name);
	fd = open(path, O_RDONLY);
	error = fd < 0 || syscall(SYS_finit_module, fd, "", 0) ? errno : 0;
	close(fd);
	return error;
}

int unload_module(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? errno : 0;
}
