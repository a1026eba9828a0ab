package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/abbench/abbench/results/analysis"
)

const (
	// leastOffsetEffect is the gap between offsets from which a row depends on layout.
	leastOffsetEffect = 0.015
	// A reading agrees with the truth if it is within a share of its ratio or of its change.
	ratioTolerance  = 0.04
	changeTolerance = 0.15
)

// rms returns the root-mean-square relative error over the named benchmarks.
func (r readings) rms(truth map[string]float64, names ...string) float64 {
	var squares, n float64
	for _, name := range names {
		for _, x := range r[name] {
			miss := x.ratio/truth[name] - 1
			squares += miss * miss
			n++
		}
	}
	return math.Sqrt(squares / n)
}

// count says how many of a benchmark's readings pass a test.
func (r readings) count(name string, test func(reading) bool) string {
	passed := slices.DeleteFunc(slices.Clone(r[name]), func(x reading) bool { return !test(x) })
	return fmt.Sprintf("%d of %d", len(passed), len(r[name]))
}

func (r readings) dependsOnLayout(name string) bool {
	var effects []float64
	for _, x := range r[name] {
		effects = append(effects, x.offsetEffect)
	}
	return analysis.Median(effects) > leastOffsetEffect
}

func isCalled(x reading) bool { return x.called }

// tabulateErrors keeps apart the rows that depend on layout. There go test reports one
// layout's luck, which is a fault of another kind than its noise.
func tabulateErrors(out io.Writer, truth map[string]float64, classic, ours readings) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "benchmark\ttrue change\tgo test error\tcalled a change\tabbench error\tcalled a change\t")
	summary := func(label string, names []string) {
		if len(names) > 0 {
			theirs, own := classic.rms(truth, names...), ours.rms(truth, names...)
			fmt.Fprintf(w, "%s\t\t%.2f%%\t\t%.2f%%\t%.1f times less\t\n", label, 100*theirs, 100*own, theirs/own)
		}
	}
	// A benchmark that only head has cannot be compared by go test.
	all := slices.Sorted(maps.Keys(classic))
	for _, dependent := range []bool{false, true} {
		names := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return ours.dependsOnLayout(name) != dependent })
		for _, name := range names {
			fmt.Fprintf(w, "%s\t%+.1f%%\t%.2f%%\t%s\t%.2f%%\t%s\t\n", name, 100*(truth[name]-1),
				100*classic.rms(truth, name), classic.count(name, isCalled), 100*ours.rms(truth, name), ours.count(name, isCalled))
		}
		summary(map[bool]string{false: "free of layout", true: "dependent on layout"}[dependent], names)
	}
	summary("all", all)
	return w.Flush()
}

// tabulateAgreement holds abbench's readings against one reading of go test.
func tabulateAgreement(out io.Writer, truth, ours readings) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "benchmark\tgo test\tagrees\tcalled a change\tabbench\t")
	for _, name := range slices.Sorted(maps.Keys(truth)) {
		want := truth[name][0].ratio
		agrees := func(x reading) bool {
			return math.Abs(x.ratio-want) <= max(ratioTolerance*want, changeTolerance*math.Abs(want-1))
		}
		fmt.Fprintf(w, "%s\t%+.1f%%\t%s\t%s\t", name, 100*(want-1), ours.count(name, agrees), ours.count(name, isCalled))
		for _, x := range ours[name] {
			fmt.Fprintf(w, "%+.1f%%\t", 100*(x.ratio-1))
		}
		fmt.Fprintln(w)
	}
	return w.Flush()
}
