// Package progress shows what a job is doing: as a bar on a terminal, and as an
// occasional line elsewhere.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/abbench/abbench/internal/human"
)

const (
	// steps is the bar's resolution.
	steps = 1000
	// barWidth is in columns.
	barWidth = 20
	// frameWidth is the columns that the percentage and the bar's ends take.
	frameWidth = 12
	// leastTextWidth is what the activity gets even on a narrow terminal.
	leastTextWidth = 10
	// usualWidth is for a terminal that was never told its size.
	usualWidth = 80
	// redrawEvery keeps the bar from taking time from the workers.
	redrawEvery = 100 * time.Millisecond
	// lineEvery keeps a log short.
	lineEvery = 5 * time.Second
	// nearlyDone is as far as the bar goes, because work may overrun.
	nearlyDone = 0.99
)

// A Display shows progress on one writer.
type Display struct {
	w   io.Writer
	bar *progressbar.ProgressBar // nil unless one is showing

	lastVerb string // the first word of the last line
	lastLine time.Time
}

// New returns a display that writes to w.
func New(w io.Writer) *Display { return &Display{w: w} }

// TerminalWidth returns 0 unless w is a terminal that can redraw a line.
func TerminalWidth(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return 0
	}
	if width == 0 {
		return usualWidth
	}
	return width
}

// Show reports an activity. Expected is 0 if the length of the work is unknown.
func (d *Display) Show(activity string, spent, expected time.Duration) {
	activity = human.Text(activity)
	if expected <= 0 {
		d.Clear()
		fmt.Fprintln(d.w, activity)
		return
	}
	done := min(max(float64(spent)/float64(expected), 0), nearlyDone)
	text := fmt.Sprintf("%v left: %s", max(expected-spent, time.Second).Round(time.Second), activity)
	if spent > expected {
		text = "finishing: " + activity // how long the owed work takes is unknown
	}
	if width := TerminalWidth(d.w); width > 0 {
		d.draw(text, done, width)
		return
	}
	verb, _, _ := strings.Cut(activity, " ")
	if verb != d.lastVerb || time.Since(d.lastLine) >= lineEvery {
		d.lastVerb = verb
		d.lastLine = time.Now()
		fmt.Fprintf(d.w, "%2.0f%%, %s\n", 100*done, text)
	}
}

func (d *Display) draw(text string, done float64, width int) {
	if d.bar == nil {
		d.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(d.w), progressbar.OptionSetWidth(barWidth),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionThrottle(redrawEvery))
	}
	d.bar.Describe(human.Clip(text, max(leastTextWidth, width-barWidth-frameWidth)))
	_ = d.bar.Set(int(done * steps)) // a run does not stop for its progress
}

// Clear takes the bar off the screen.
func (d *Display) Clear() {
	if d.bar != nil {
		_ = d.bar.Clear()
		d.bar = nil
	}
}
