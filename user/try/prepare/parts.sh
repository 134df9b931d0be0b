# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# Sourced: fetching and building the parts of a guest. Each function whose name
# ends in "_path" puts its part into the cache unless it is there, and prints where.
# shellcheck disable=SC2317 # the recipes are called through cached()

recipes=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=user/mk/debian-cache.sh
. "$recipes/../../mk/debian-cache.sh"
shopt -s inherit_errexit
unset MAKEFLAGS MAKELEVEL # a calling make's variables are not meant for these builds

# choose_arch ARCH: by Debian's name.
choose_arch() {
	arch=$1
	case $arch in
	amd64) cpu=x86_64 kernel_arch=x86 image=arch/x86/boot/bzImage ;;
	i386) cpu=i686 ;;
	arm64) cpu=aarch64 kernel_arch=arm64 image=arch/arm64/boot/Image ;;
	riscv64 | s390x) cpu=$arch ;;
	ppc64el) cpu=powerpc64le ;;
	loong64) cpu=loongarch64 kernel_arch=loongarch image=vmlinux ;;
	*) die "no guest has the architecture '$arch'" ;;
	esac
	triplet=$cpu-linux-gnu
}

digest() {
	cat "$@" | sha256sum | cut -c1-12
}

# choose_kernel SUITE/ARCH/FLAVOUR
choose_kernel() {
	IFS=/ read -r suite arch flavour <<<"$1"
	choose_arch "$arch"
	kernel_name=$suite-$flavour
	[[ $suite != compiled ]] || kernel_name+=-$(digest "$recipes"/{common,"$flavour"}.config)
}

# unpack_runnable DIR PACKAGE...: with all that they depend on. A newer Debian's
# programs need its own libc, so each starts through that loader.
unpack_runnable() {
	local loader file

	unpack_with_dependencies "$@"
	loader=$(find "$1/usr/lib/$(uname -m)-linux-gnu" -name 'ld-linux*')
	find "$1"/usr -regex '.*/usr/\(bin\|libexec/gcc.*\|lib/linux-kbuild-.*\)/.*' \
		-type f -executable ! -name '*.so*' >"$scratch/programs"
	while read -r file; do
		cmp -sn4 "$file" <(printf '\177ELF') || continue
		mv "$file" "$file.elf"
		# shellcheck disable=SC2016 # the wrapper expands these
		printf '#!/bin/sh\nexec %s --library-path %s --argv0 "$0" %s "$@"\n' \
			"$loader" "${loader%/*}" "$file.elf" >"$file"
		chmod +x "$file"
	done <"$scratch/programs"
}

# add_compiler DIR gcc-VERSION PACKAGE...
add_compiler() {
	local directory

	unpack_runnable "$1" "$2-${triplet/_/-}" "${@:3}"
	# Otherwise gcc would find this machine's assembler and linker.
	for directory in "$1"/usr/libexec/gcc*/*/*; do
		ln -sf "$1/usr/bin/$triplet-as" "$directory/as"
		ln -sf "$1/usr/bin/$triplet-ld" "$directory/ld"
	done
}

fetch_compiler() {
	local libc=libc6-dev-$arch-cross

	[[ $arch != "$(native_arch)" ]] || libc=libc6-dev
	open_archive trixie "$(native_arch)"
	add_compiler "$1" gcc-14 "$libc"
	ln -sfn usr/lib "$1/lib"
	ln -sfn usr/lib64 "$1/lib64"
	printf '#!/bin/sh\nexec %s --sysroot=%s "$@"\n' "$1/usr/bin/$triplet-gcc-14" "$1" >"$1/usr/bin/$triplet-gcc"
	chmod +x "$1/usr/bin/$triplet-gcc"
}

# This machine's, if it has one that links statically.
compiler_path() {
	local cc

	for cc in "$triplet"-gcc{,-12} gcc; do
		[[ $("$cc" -dumpmachine 2>/dev/null) == "$cpu"-* ]] &&
			"$cc" -static -xc - -o "$scratch/a.out" <<<'int main(void) { return 0; }' 2>/dev/null &&
			echo "$cc" && return
	done
	cached "$cache/gcc-$arch" fetch_compiler "fetching Debian 13's gcc for $arch"
	echo "$cache/gcc-$arch/usr/bin/$triplet-gcc"
}

# add_module FROM TO NAME: after those that it needs. One that is not there is taken to be built in.
add_module() {
	local file need ko=$scratch/$3.ko

	file=$(find "$1" -name "${3//[-_]/[-_]}.ko*" -print -quit)
	[[ $file && ! -e $ko ]] || return 0
	case $file in
	*.xz) xz -dc ;;
	*.zst) zstd -dc ;;
	*.gz) gzip -dc ;;
	*) cat ;;
	esac <"$file" >"$ko"
	for need in $(grep -aoP '(?<![\w.])depends=\K[\w,-]*' "$ko" | tr ,- ' _'); do
		add_module "$1" "$2" "$need"
	done
	cp "$ko" "$2/$((10 + ++nr_modules))-$3.ko"
}

# add_modules FROM TO: what the agent loads, in the order of their names.
add_modules() {
	local name nr_modules=0

	mkdir -p "$2"
	for name in virtio_pci virtio_ccw virtio_console 9pnet_virtio 9p overlay; do
		add_module "$1" "$2" "$name"
	done
}

# In the opened archive.
newest_release() {
	dependency "linux-headers-$flavour:$arch" 'linux-headers-\d' | cut -d- -f3-
}

fetch_kernel() {
	local release packages

	open_archive "$suite" "$arch"
	release=$(newest_release)
	# Unstable has the image and the modules in packages of their own.
	mapfile -t packages < <(archive cache depends "linux-image-$release:$arch" |
		grep -oP 'Depends: <?\Klinux-(binary|modules)-[^ :>]*' || echo "linux-image-$release")
	unpack "$scratch/x" "${packages[@]/%/:$arch}"
	cp "$(find "$scratch/x" -type f -name 'vmlinu[xz]*' -print -quit)" "$1/kernel"
	add_modules "$scratch/x" "$1/modules"
	echo "$release" >"$1/release"
}

# It also keeps what building a module for it needs.
compile_kernel() {
	local tool cc prefix

	for tool in make gcc bison flex bc; do
		command -v $tool >/dev/null || die "compiling a kernel needs make, gcc, bison, flex and bc; install them, or give --kernel"
	done
	cc=$(compiler_path)
	prefix=${cc%gcc*}
	open_archive bookworm "$(native_arch)"
	unpack "$scratch/x" linux-source-6.12
	cd "$scratch/x" || exit
	tar -xf usr/src/linux-source-*.tar.xz --strip-components=1
	cat "$recipes"/{common,"$flavour"}.config >wanted
	echo "-C $1/build ARCH=$kernel_arch CROSS_COMPILE=$prefix CC=$cc" >"$1/make-arguments"
	set -- "$1" -s -j"$(nproc)" KBUILD_BUILD_{USER,HOST}=ptrtag "ARCH=$kernel_arch" "CROSS_COMPILE=$prefix" "CC=$cc"
	make "${@:2}" KCONFIG_ALLCONFIG=wanted allnoconfig
	! grep CONFIG_ wanted | grep -vxFf .config || die "the options above did not take effect"
	make "${@:2}" "${image##*/}" modules
	# With CC as it is, the script would rebuild kbuild's own tools for the guest.
	make "${@:2}" run-command KBUILD_RUN_COMMAND="CC=gcc scripts/package/install-extmod-build $1/build"
	cp .config "$1/build"
	cp "$image" "$1/kernel"
}

# A directory with "kernel", and perhaps "modules".
kernel_path() {
	if [[ $suite == compiled ]]; then
		cached "$cache/kernel-$kernel_name" compile_kernel \
			"fetching the source of Linux 6.12, and compiling it for $arch ($flavour), which takes minutes"
	else
		cached "$cache/kernel-$kernel_name" fetch_kernel "fetching the kernel linux-image-$flavour of Debian $suite"
	fi
	echo "$cache/kernel-$kernel_name"
}

link_own_kernel() {
	local directory=${own_kernel%/*} release=${own_kernel##*/vmlinu?-} modules

	ln -s "$own_kernel" "$1/kernel"
	for modules in "$directory"/../{,usr/}lib/modules/"$release" "$directory"/{modules,kernel}/; do
		[[ ! -d $modules ]] || add_modules "$modules" "$1/modules"
	done
}

# own_kernel_path FILE: the same for the user's, whose modules lie as a distribution installs them.
own_kernel_path() {
	local own_kernel directory

	own_kernel=$(realpath -e "$1")
	directory=$cache/kernel-own-$(digest "$own_kernel" - <<<"$own_kernel")
	cached "$directory" link_own_kernel "gathering the modules of $own_kernel"
	echo "$directory"
}

fetch_qemu() {
	open_archive trixie "$(native_arch)"
	unpack_runnable "$1" qemu-system-{x86,arm,riscv,ppc,s390x,misc} qemu-efi-loongarch64
}

# A tree with usr/bin and usr/share. Debian 12's own cannot run a tagged heap, or 52 bits with 4K pages.
qemu_path() {
	cached "$cache/qemu" fetch_qemu "fetching Debian 13's QEMU"
	echo "$cache/qemu"
}

compile_agent() {
	local cc

	cc=$(compiler_path)
	"$cc" -O2 -s -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -static "$recipes"/../agent/{.,guest}/*.c -o "$1/init"
	[[ $arch != arm64 ]] ||
		"$cc" -O2 -s -D_GNU_SOURCE -shared -fPIC -nostdlib -fno-builtin "$recipes"/../agent/preload/*.c -o "$1/tagged-heap.so"
}

# A directory with the guest's first program, "init".
agent_path() {
	local directory

	directory=$cache/agent-$arch-$(digest "$recipes"/parts.sh "$recipes"/../agent/*.[ch] "$recipes"/../agent/*/*.[ch])
	cached "$directory" compile_agent "compiling the agent for $arch guests"
	echo "$directory"
}
