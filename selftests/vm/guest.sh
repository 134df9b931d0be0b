# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the scripts beside this one use these
# Sourced: a guest's row of guests.txt, and where its parts are in the cache.

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=user/mk/debian-cache.sh
. "$here/../../user/mk/debian-cache.sh"

# choose_kernel SUITE/ARCH/FLAVOUR
choose_kernel() {
	IFS=/ read -r suite arch flavour <<<"$1"
	case $arch in
	amd64) abi=x86_64 triplet=x86_64-linux-gnu qemu_cpu=x86_64 qemu_package=x86 tty=ttyS0 ;;
	i386) abi=i386 triplet=x86_64-linux-gnu qemu_cpu=i386 qemu_package=x86 tty=ttyS0 ;;
	arm64) abi=arm64 triplet=aarch64-linux-gnu qemu_cpu=aarch64 qemu_package=arm tty=ttyAMA0 ;;
	riscv64) abi=riscv64 triplet=riscv64-linux-gnu qemu_cpu=riscv64 qemu_package=riscv tty=ttyS0 ;;
	*) die "no kernel '$1'" ;;
	esac
	root=$cache/$suite-$flavour
	# Debian unstable brings its own compiler and QEMU.
	bin=
	[[ $suite == bookworm ]] || bin=$root/usr/bin/
}

choose_guest() {
	read -r name kernel machine cpu cmdline < <(awk -v name="$1" '$1 == name' "$here/guests.txt") ||
		die "no guest '$1'; there are:$(awk '!/^#/ { printf " %s", $1 }' "$here/guests.txt")"
	qemu_arguments=
	[[ $cmdline != *'-- '* ]] || qemu_arguments=${cmdline#*-- } cmdline=${cmdline%%-- *}
	choose_kernel "$kernel"
	qemu=${bin}qemu-system-$qemu_cpu
	[[ $cpu != *,lam=* ]] || qemu=$cache/qemu-lam/qemu-system-x86_64
}
