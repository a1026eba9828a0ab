package results

import "regexp"

var (
	// incidental matches what differs between two runs into one fault: addresses, the
	// arguments that a stack trace is unsure of, and the numbers of goroutines.
	incidental = regexp.MustCompile(`\b0x[0-9a-f]+\?|\b0x[0-9a-f]{8,}\b|goroutine \d+`)
	// stackFrame matches a frame's file and line, between its folder and its offset.
	// Those two differ from one side's build to the next.
	stackFrame = regexp.MustCompile(`(?m)^\t.*/([^/\s]+:\d+)(?: \+0x[0-9a-f]+)?$`)
)

// Fault returns a failure's text in a form that is equal for two runs into one fault.
func Fault(failure string) string {
	return incidental.ReplaceAllString(stackFrame.ReplaceAllString(failure, "$1"), "")
}
