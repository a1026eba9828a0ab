package process

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

const (
	// MostOutput is how many bytes one worker may print before it counts as flooding.
	MostOutput = 32 << 20
	// keptBytes is how much of the end of the output is held.
	keptBytes = 16 << 10
	// keptLines is how many lines of that an error shows.
	keptLines = 20
	// lineWidth is where each of them is cut.
	lineWidth = 200
)

// A tail keeps the end of a worker's output. It is read once the worker is gone.
type tail struct {
	mu       sync.Mutex
	kept     []byte
	total    int
	overflow func(cause error)
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total += len(p)
	if t.total > MostOutput {
		t.overflow(fmt.Errorf("the code printed more than %d MiB", MostOutput>>20))
	}
	t.kept = append(t.kept, p[max(0, len(p)-keptBytes):]...)
	if len(t.kept) > 2*keptBytes {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-keptBytes:]...)
	}
	return len(p), nil
}

// forget drops the output so far, so that one benchmark's is not held against the next.
func (t *tail) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = nil
	t.total = 0
}

// crashLine matches the start of a crash, or of a complaint about flags, whose usage
// text would otherwise push it out of view.
var crashLine = regexp.MustCompile(`(?m)^((panic|fatal error|flag provided but not defined|flag needs an argument): |invalid (boolean )?value .* for (flag )?-).*`)

// headline returns the first line of a crash, set off by a colon.
func (t *tail) headline() string {
	if line := crashLine.Find(t.kept); line != nil {
		return ": " + clip(string(line))
	}
	return ""
}

// String returns the last lines, or those from the start of a crash, where the
// frames that matter are.
func (t *tail) String() string {
	text := strings.TrimSpace(string(t.kept))
	lines := strings.Split(text, "\n")
	from := max(0, len(lines)-keptLines)
	if at := crashLine.FindStringIndex(text); at != nil {
		const leadIn = 3
		from = max(0, strings.Count(text[:at[0]], "\n")-leadIn)
	}
	lines = lines[from:min(len(lines), from+keptLines)]
	for i, line := range lines {
		lines[i] = clip(line)
	}
	return strings.Join(lines, "\n")
}

func clip(line string) string {
	if runes := []rune(line); len(runes) > lineWidth {
		return string(runes[:lineWidth]) + "..."
	}
	return line
}
