# shellcheck shell=bash disable=SC2034 # the suites use these
# SPDX-License-Identifier: GPL-2.0
# Sourced by the suites of `ptrtag try`. They run in a scratch directory, with no input.
# shellcheck source=selftests/command.sh
. selftests/command.sh

top=$PWD
cd "$work" || exit
exec </dev/null

# Each sums 20,000 small records.
sum=199990000
echo 'var a = [], s = 0; for (var i = 0; i < 20000; i++) a.push({ v: i }); a.forEach(function (r) { s += r.v; });
	(typeof print == "function" ? print : console.log)(s)' >sum.js
echo 'local a, s = {}, 0; for i = 0, 19999 do a[#a + 1] = { v = i } end; for _, r in ipairs(a) do s = s + r.v end; print(s)' >sum.lua
echo 'print(sum(r["v"] for r in [{"v": i} for i in range(20000)]))' >sum.py
# shellcheck disable=SC2016 # they are Perl's and bash's
{
	echo '$s += $_->{v} for map { { v => $_ } } 0 .. 19999; print $s, $/' >sum.pl
	echo 'a=({0..19999}); for r in "${a[@]}"; do ((s += r)); done; echo $s' >sum.sh
}
echo '(display (apply + (map car (map list (iota 20000))))) (newline)' >sum.scm
echo 'luajit sum.lua; js102 sum.js; node sum.js; python3 sum.py; perl sum.pl; guile-3.0 --no-auto-compile sum.scm 2>/dev/null
	lua5.4 sum.lua; bash sum.sh' >survivors

# build_subject OUTPUT COMPILER...
build_subject() {
	"${@:2}" -O1 -g -D_GNU_SOURCE -pthread "$top/selftests/try/programs/subject.c" -o "$1"
}

build_queue() {
	"$1" -O2 -g "$top/selftests/evidence/programs/queue.cpp" -o queue "${@:2}"
}

# tries STATUS PATTERN ARGUMENT...: on the host that $on gives.
tries() {
	prints "$1" "$2" try "${on[@]}" "${@:3}"
}
on=()

all_places='stack:high malloc:high mmap:high mremap:high:7 shmat:high hint:kept'
