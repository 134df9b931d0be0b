# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sourced: a minimal Debian with only git and make, and running things in it.

# shellcheck source=user/mk/debian-cache.sh
. user/mk/debian-cache.sh
# shellcheck source=selftests/tap.sh
. selftests/tap.sh
root=$scratch/root
release=${1:?the release of Debian, such as bookworm}

bootstrap() {
	/usr/sbin/debootstrap --variant=minbase --include=git,make "$release" "$1" "$(mirror Debian)" || exit
	rm -f "$1"/var/cache/apt/archives/*.deb "$1"/var/lib/apt/lists/*_*
}

start_tap_as_root() {
	start_tap "$1"
	((UID)) || return 0
	skip "$1" "debootstrap and chroot need root"
	end_tap
	exit 0
}

# inside COMMAND: the mounts and the processes end with it.
inside() {
	unshare --mount --pid --fork --kill-child --root="$root" --mount-proc \
		env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
		${http_proxy:+"http_proxy=$http_proxy"} \
		bash -eo pipefail -c "mount -t sysfs -o ro sysfs /sys; mount -t tmpfs tmpfs /dev/shm
			mount -t devpts -o newinstance,ptmxmode=666 devpts /dev/pts; $1"
}

# With a clone of the last commit in /ptrtag.
fresh_root() {
	cached "$cache/$release-root" bootstrap && rm -rf "$root" && cp -a "$cache/$release-root" "$root" &&
		cp /etc/{hosts,resolv.conf} "$root/etc" && git clone -q --bare --no-hardlinks . "$root/ptrtag.git" &&
		inside '! command -v gcc && git clone -q file:///ptrtag.git /ptrtag'
}

# programs_run DIRECTORY: ours in C and in C++, against what is installed.
programs_run() {
	# shellcheck disable=SC2016 # expanded inside
	inside 'cp /ptrtag/selftests/toolchain/user.c /tmp; cd /tmp
		for compiler in gcc g++; do
			$compiler user.c -o user $(pkg-config --cflags --libs ptrtag)
			ldd user | grep -F " '"$1"'/libptrtag.so.1"
			./user
		done
		ptrtag choose --tag-bits 3 --align 8 | grep "is safe"'
}
