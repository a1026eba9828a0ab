package memtest

import (
	"runtime/debug"
	"testing"
	"unsafe"
)

var loaded byte

func faults(b []byte, index int) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { faulted = recover() != nil }()
	loaded = *(*byte)(unsafe.Add(unsafe.Pointer(&b[0]), index))
	return false
}

func TestOnlyStrayLoadsFault(t *testing.T) {
	for edge, stray := range map[Edge]int{End: 3, Start: -1} {
		b := GuardedAt(t, edge, []byte("abc"))
		if string(b) != "abc" || faults(b, 2) || !faults(b, stray) {
			t.Errorf("edge %d: want %q readable and a fault at index %d", edge, b, stray)
		}
	}
}
