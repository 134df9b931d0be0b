// SPDX-License-Identifier: MIT
/* A guest's first process. What it prints goes to the console, which is shown if the guest fails. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/random.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "scratch.h"

#define CHANNEL_TRIES 2000
#define CHANNEL_PAUSE_US 5000

static void mount_kernels(const char *type, const char *path,
			  const char *options)
{
	mkdir(path, 0755);
	if (mount(type, path, type, 0, options))
		err(EXIT_FAILURE, "cannot mount %s", path);
}

static void set_up_devices(void)
{
	static const char *const links[][2] = { { "/proc/self/fd", "/dev/fd" },
						{ "fd/0", "/dev/stdin" },
						{ "fd/1", "/dev/stdout" },
						{ "fd/2", "/dev/stderr" } };

	mount_kernels("devtmpfs", "/dev", NULL);
	mount_kernels("devpts", "/dev/pts", "ptmxmode=666");
	for (size_t i = 0; i < sizeof(links) / sizeof(*links); i++)
		if (symlink(links[i][0], links[i][1]))
			err(EXIT_FAILURE, "cannot make %s", links[i][1]);
}

static void load_modules(void)
{
	glob_t modules;

	if (glob("/*.ko", 0, NULL, &modules))
		return;
	for (size_t i = 0; i < modules.gl_pathc; i++) {
		int fd = open(modules.gl_pathv[i], O_RDONLY | O_CLOEXEC);

		if (syscall(SYS_finit_module, fd, "", 0) && errno != EEXIST)
			err(EXIT_FAILURE, "cannot load %s",
			    modules.gl_pathv[i]);
		close(fd);
	}
	globfree(&modules);
}

/* The guest has no network, but programs expect to reach themselves. */
static void start_loopback(void)
{
	struct ifreq request = { .ifr_name = "lo", .ifr_flags = IFF_UP };
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	ioctl(fd, SIOCSIFFLAGS, &request);
	close(fd);
}

/* The driver makes the port a moment after it is loaded. */
static int open_channel(void)
{
	glob_t ports;

	for (int i = 0; i < CHANNEL_TRIES; i++, usleep(CHANNEL_PAUSE_US)) {
		int fd = -1;

		if (!glob("/dev/vport*", 0, NULL, &ports)) {
			fd = open(*ports.gl_pathv, O_RDWR | O_CLOEXEC);
			globfree(&ports);
		}
		if (fd >= 0)
			return fd;
	}
	errx(EXIT_FAILURE,
	     "this kernel has no virtio console, built in or as a module");
}

/* Otherwise getrandom() would wait for noise that an emulated machine hardly has. */
static void seed_randomness(const struct settings *settings)
{
	struct {
		int bits, size;
		char bytes[sizeof(settings->random)];
	} pool = { 8 * sizeof(pool.bytes), sizeof(pool.bytes), "" };
	int fd = open("/dev/urandom", O_RDONLY | O_CLOEXEC);

	memcpy(pool.bytes, settings->random, sizeof(pool.bytes));
	ioctl(fd, RNDADDENTROPY, &pool);
	close(fd);
}

static void enter(const struct job *job)
{
	clock_settime(CLOCK_REALTIME,
		      &(struct timespec){ (time_t)job->settings.seconds, 0 });
	seed_randomness(&job->settings);
	enter_scratch_root(job);
}

int main(void)
{
	set_up_devices();
	load_modules();
	start_loopback();
	if (sethostname("localhost", strlen("localhost")))
		warn("cannot set the host's name");
	serve(open_channel(), enter);
	return EXIT_FAILURE;
}
