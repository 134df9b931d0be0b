# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Sourced: unpacks Debian packages into a cache outside the checkout. It needs
# no privilege, installs nothing, and uses the mirror that this machine uses.

die() {
	echo "ptrtag: $*" >&2
	exit 125
}

cache=${PTRTAG_CACHE:-${XDG_CACHE_HOME:-/var/tmp}/ptrtag-cache-$UID}
[[ $cache == /* && $cache != *[[:space:]]* ]] ||
	die "set PTRTAG_CACHE to an absolute path without spaces, not '$cache'"
mkdir -p "$cache"
[[ -O $cache && ! -L $cache ]] || die "$cache belongs to another user"
scratch=$(mktemp -d "$cache/tmp.XXXXXX")
apt_errors=$scratch/apt-errors
trap 'rm -rf "$scratch"' EXIT

# cached DIR FUNCTION [NOTICE]: calls FUNCTION DIR, unless an earlier call finished.
cached() {
	[[ ! -e $1/ready ]] || return 0
	(
		flock 9
		[[ ! -e $1/ready ]] || exit 0
		echo "ptrtag: ${3:-fetching ${1##*/}}, once; it is kept in $1" >&2
		unfinished_part=$1
		trap 'rm -rf "$unfinished_part"' EXIT
		rm -rf "$1"
		mkdir -p "$1"
		scratch=$(mktemp -dp "$scratch") "$2" "$1" >&2
		touch "$1/ready"
		trap - EXIT
	) 9>"$1.lock"
}

# archive get|cache ARGUMENT...: apt-get or apt-cache, on the opened archive.
# What the last one that failed said stays in $apt_errors.
archive() {
	local status=0

	LC_ALL=C "apt-$1" -c "$scratch/apt/conf" "${@:2}" 2>"$scratch/apt/said" || status=$?
	cat "$scratch/apt/said" >&2
	((!status)) || cp "$scratch/apt/said" "$apt_errors"
	return $status
}

# Whether that was because the archive is between two states, or the mirror lacks it.
archive_is_in_flux() {
	grep -qsE '^E: .*(is expired|does not have a Release file|404 +Not Found|Hash Sum mismatch|unexpected size)' \
		"$apt_errors" ||
		grep -qsE "^E: (Unable to locate package|Can't select candidate|Unable to correct problems)" "$apt_errors"
}

mirror() {
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p
}

# Linux 6.12 is only there. A minimal machine lists none, so look beside the main one.
security_mirror() {
	mirror Debian-Security | grep . || mirror Debian | sed 's,/*$,-security,'
}

native_arch() {
	dpkg --print-architecture 2>/dev/null || true
}

# open_archive SUITE ARCH [with-sources]
open_archive() {
	local state=$scratch/apt main security
	local options

	options="[arch=$(native_arch),$2 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"

	command -v apt-get >/dev/null || die "fetching Debian's packages needs apt; without it, ptrtag try needs --kernel, QEMU and a C compiler"
	main=$(mirror Debian) security=$(security_mirror)
	[[ $main ]] || die "apt knows no Debian mirror: run apt-get update"
	mkdir -p "$state"/{lists/partial,archives/partial,none}
	{
		echo "deb $options $main $1 main"
		[[ ! ${3:-} ]] || echo "deb-src $options $main $1 main"
		# Unstable has no security archive, and Debian 11's is retired.
		[[ $1 == sid || $1 == bullseye ]] || echo "deb $options $security $1-security main"
	} >"$state/sources.list"
	cat >"$state/conf" <<-CONF
		Dir::State::Lists "$state/lists"; Dir::State::status "/dev/null";
		Dir::Cache "$state"; Dir::Cache::pkgcache "pkgcache.bin";
		Dir::Etc::SourceList "$state/sources.list"; Dir::Etc::SourceParts "$state/none";
		APT::Architectures { "$(native_arch)"; "$2"; }; APT::Install-Recommends "false";
		APT::Sandbox::User "$(id -un)"; Acquire::GzipIndexes "false"; Acquire::Retries "3";
	CONF
	archive get -qq --error-on=any update
}

# dependency PACKAGE REGEX: the first direct dependency that matches.
dependency() {
	archive cache depends "$1" | grep -oP "Depends: <?\K$2[^ :>]*" | sed -n 1p
}

# unpack DIR PACKAGE...
unpack() {
	local deb

	(cd "$scratch" && archive get -qq download "${@:2}")
	for deb in "$scratch"/*.deb; do
		dpkg-deb -x "$deb" "$1"
		rm "$deb"
	done
}

# unpack_with_dependencies DIR PACKAGE...
unpack_with_dependencies() {
	local packages

	archive get -s install "${@:2}" >"$scratch/plan"
	mapfile -t packages < <(awk '/^Inst/ { print $2 }' "$scratch/plan")
	unpack "$1" "${packages[@]}"
}
