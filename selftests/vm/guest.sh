# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the scripts beside this one use these
# Sourced: a guest's row of guests.txt, and where its parts are in the cache.

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=user/mk/debian-cache.sh
. "$here/../../user/mk/debian-cache.sh"

# choose_kernel SUITE/ARCH/FLAVOUR
choose_kernel() {
	IFS=/ read -r suite arch flavour <<<"$1"
	abi=$arch tty=ttyS0 memory=768 image=vmlinux
	case $arch in
	amd64) abi=x86_64 qemu_cpu=x86_64 triplet=x86_64 kernel_arch=x86 image=arch/x86/boot/bzImage ;;
	i386) qemu_cpu=i386 triplet=x86_64 ;;
	arm64) qemu_cpu=aarch64 triplet=aarch64 kernel_arch=arm64 image=arch/arm64/boot/Image tty=ttyAMA0 ;;
	riscv64) qemu_cpu=riscv64 triplet=riscv64 ;;
	ppc64el) qemu_cpu=ppc64 triplet=powerpc64le tty=hvc0 memory=1024 ;;
	s390x) qemu_cpu=s390x triplet=s390x tty=ttysclp0 ;;
	loong64) qemu_cpu=loongarch64 triplet=loongarch64 kernel_arch=loongarch memory=2048 ;;
	*) die "no kernel '$1'" ;;
	esac
	triplet+=-linux-gnu
	root=$cache/$suite-$flavour
}

choose_guest() {
	read -r name kernel machine cpu cmdline < <(awk -v name="$1" '$1 == name' "$here/guests.txt") ||
		die "no guest '$1'; there are:$(awk '!/^#/ { printf " %s", $1 }' "$here/guests.txt")"
	qemu_arguments=
	[[ $cmdline != *'-- '* ]] || qemu_arguments=${cmdline#*-- } cmdline=${cmdline%%-- *}
	choose_kernel "$kernel"
	qemu=$cache/qemu/usr/bin/qemu-system-$qemu_cpu
	[[ $cpu != *,lam=* ]] || qemu=$cache/qemu-lam/qemu-system-x86_64
}
