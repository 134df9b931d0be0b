// SPDX-License-Identifier: GPL-2.0
// Sums small records while the collector runs, which keeps pointers in 48 bits.
package main

import (
	"fmt"
	"runtime"
)

type record struct {
	next  *record
	value int
}

func main() {
	sum := 0
	for round := 0; round < 20; round++ {
		var list *record
		for i := 0; i < 20000; i++ {
			list = &record{list, i}
		}
		runtime.GC()
		for ; list != nil; list = list.next {
			sum += list.value
		}
	}
	fmt.Println(sum)
}
