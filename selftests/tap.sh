# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Sourced: TAP from shell, framed as `tally` expects.

start_tap() {
	echo "## run $1"
	tap_count=0 tap_status=0
}

# check NAME COMMAND...: its output is shown if it fails.
check() {
	tap_count=$((tap_count + 1)) tap_name=$1
	shift
	if tap_output=$("$@" 2>&1); then
		echo "ok $tap_count $tap_name"
	else
		printf '%s\n' "$tap_output" | sed 's/^/# /'
		echo "not ok $tap_count $tap_name"
		tap_status=1
	fi
}

# skip NAME REASON
skip() {
	tap_count=$((tap_count + 1))
	echo "ok $tap_count $1 # SKIP $2"
}

end_tap() {
	echo "1..$tap_count"
	echo "## exit $tap_status"
}
