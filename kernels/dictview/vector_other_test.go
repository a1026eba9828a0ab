//go:build !amd64 || noasm

package dictview

// forEachForm calls f with the only form of the loops in this build.
func forEachForm(f func(name string)) { f("portable") }
