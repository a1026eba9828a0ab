//go:build !unix

package memtest

import "testing"

// Map skips the test: guard pages are set up only on Unix.
func Map(t testing.TB, _ Edge, _ int) []byte {
	t.Skip("guard pages need mmap")
	return nil
}
