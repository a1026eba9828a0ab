package main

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

// progress is a bar on a terminal, and an occasional line elsewhere.
type progress struct {
	w   io.Writer
	bar *progressbar.ProgressBar // nil unless one is showing

	verb     string // the first word of the last line
	lastLine time.Time
}

func newProgress(w io.Writer) *progress { return &progress{w: w} }

// terminalWidth returns 0 unless w is a terminal that can redraw a line.
func terminalWidth(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return 0
	}
	if width == 0 {
		return 80 // a terminal that was never told its size
	}
	return width
}

// say reports work whose length is unknown.
func (p *progress) say(activity string) {
	p.close()
	fmt.Fprintln(p.w, human.Text(activity))
}

// show reports work of which a share is done.
func (p *progress) show(activity string, done float64, left time.Duration) {
	const steps, barWidth, lineEvery = 1000, 20, 5 * time.Second
	done = min(max(done, 0), 0.99)
	remaining := fmt.Sprint(max(left, time.Second).Round(time.Second), " left")
	width := terminalWidth(p.w)
	if width == 0 {
		if verb, _, _ := strings.Cut(activity, " "); verb != p.verb || time.Since(p.lastLine) >= lineEvery {
			p.verb, p.lastLine = verb, time.Now()
			fmt.Fprintf(p.w, "%2.0f%%, %s: %s\n", 100*done, remaining, human.Text(activity))
		}
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.w), progressbar.OptionSetWidth(barWidth),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionThrottle(100*time.Millisecond))
	}
	const frame = 12 // the percentage and the bar's ends
	p.bar.Describe(human.Clip(remaining+": "+human.Text(activity), max(10, width-barWidth-frame)))
	_ = p.bar.Set(int(done * steps)) // a run does not stop for its progress
}

// close takes the bar off the screen.
func (p *progress) close() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
