//go:build unix

package memtest

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// Map returns size zero bytes with an unreadable page at the given edge. They
// last as long as the test, and take up memory only where they are written.
func Map(t testing.TB, edge Edge, size int) []byte {
	t.Helper()
	page := os.Getpagesize()
	inner := (size + page - 1) / page * page
	region, err := unix.Mmap(-1, 0, page+inner+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatalf("mapping %d bytes: %v", size, err)
	}
	t.Cleanup(func() {
		if err := unix.Munmap(region); err != nil {
			t.Errorf("unmapping %d bytes: %v", size, err)
		}
	})
	for _, guard := range [][]byte{region[:page], region[page+inner:]} {
		if err := unix.Mprotect(guard, unix.PROT_NONE); err != nil {
			t.Fatalf("protecting a guard page: %v", err)
		}
	}
	start := page
	if edge == End {
		start += inner - size
	}
	return region[start : start+size : start+size]
}
