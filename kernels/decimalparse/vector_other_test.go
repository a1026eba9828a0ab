//go:build !amd64 || noasm

package decimalparse

import "testing"

// eachParser runs a test on the only parser that this build has.
func eachParser(t *testing.T, test func(*testing.T)) { test(t) }
