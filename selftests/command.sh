# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
# Sourced by a test of the command, whose first argument is the build's directory.
set -uo pipefail
# shellcheck source=selftests/tap.sh
. selftests/tap.sh

ptrtag=$(realpath "$1")/ptrtag
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# matches TEXT PATTERN
matches() {
	# shellcheck disable=SC2053 # a pattern
	[[ $1 == $2 ]] || { printf 'got:  %s\nwant: %s\n' "$1" "$2" && false; }
}

# prints STATUS PATTERN ARGUMENT...: on standard output and error together.
prints() {
	local got status=0

	got=$("$ptrtag" "${@:3}" 2>&1) || status=$?
	matches "$status: $got" "$1: $2"
}

# gives JQ-FILTER PATTERN COMMAND ARGUMENT...: the results, with a space between them.
gives() {
	matches "$({ "$ptrtag" "$3" --json "${@:4}" || true; } | jq -r "[$1] | flatten | map(tostring) | join(\" \")")" "$2"
}

# host_with NAME JQ-EDIT: prints the path of such a report.
host_with() {
	local path

	path=$(mktemp -p "$work") && "$ptrtag" hosts --json "$1" | jq "$2" >"$path" && echo "$path"
}
