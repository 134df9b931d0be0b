# shellcheck shell=bash disable=SC2034 # the scripts beside this one use these
# SPDX-License-Identifier: GPL-2.0
# Sourced: a guest's row of guests.txt. LAUNCH is the program that launch.c makes.

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=user/try/prepare/parts.sh
. "$here/../../user/try/prepare/parts.sh"

choose_guest() {
	local model

	read -r name kernel _ model _ < <(awk -v name="$1" '$1 == name' "$recipes/../guests.txt") ||
		die "no guest '$1'; there are:$(awk '!/^#/ { printf " %s", $1 }' "$recipes/../guests.txt")"
	choose_kernel "$kernel"
	abi=${arch/amd64/x86_64} qemu=qemu
	[[ $model != *,lam=* ]] || qemu='qemu-lam'
}
