// Accuracy measures the error of `abbench compare` beside that of `go test -bench`
// with benchstat's medians, on benchmarks whose true changes are known. The two
// take turns, and abbench's budget is the time that the other took.
//
//	go run ./benchmarks/accuracy
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/abbench/abbench/results"
)

var (
	runs    = flag.Int("runs", 5, "runs of each method")
	budget  = flag.Duration("budget", 0, "abbench's budget (default the time that go test took)")
	repo    = flag.String("repo", "", "a repository with the tags base and head, in place of the built-in cases")
	answers = flag.String("answers", "", "with -repo, a table of benchmarks and their true ratios")
)

func main() {
	flag.Parse()
	work, err := os.MkdirTemp("", "accuracy")
	if err != nil {
		log.Fatal(err)
	}
	err = measure(work)
	_ = os.RemoveAll(work) // it is only a temporary folder
	if err != nil {
		log.Fatal(err)
	}
}

func command(dir, name string, args ...string) ([]byte, error) {
	var complaints bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", cmd, err, &complaints)
	}
	return out, nil
}

func measure(work string) error {
	s, err := prepare(work)
	if err != nil {
		return err
	}
	classic, ours := readings{}, readings{}
	for run := range *runs {
		start := time.Now()
		if err := s.byGoTest(classic); err != nil {
			return err
		}
		took := time.Since(start).Round(time.Second)
		allowed := took
		if *budget > 0 {
			allowed = *budget
		}
		seconds, err := s.byAbbench(ours, allowed, filepath.Join(work, fmt.Sprint("run", run)))
		if err != nil {
			return err
		}
		log.Printf("run %d: go test took %v and abbench %.0fs", run+1, took, seconds)
	}
	return tabulate(os.Stdout, s.truth, classic, ours)
}

// A reading is one run's ratio for a benchmark, and whether it was called a change.
type reading struct {
	ratio  float64
	called bool
}

type readings map[string][]reading

func (s subject) byGoTest(into readings) error {
	const rounds = 10
	times := [2]map[string][]float64{{}, {}}
	for range rounds {
		for side, dir := range s.sides {
			out, err := command(dir, filepath.Join(dir, testBinary), "-test.run=^$", "-test.bench=.", "-test.benchtime=100ms", "-test.cpu=1")
			if err != nil {
				return err
			}
			for r := benchfmt.NewReader(bytes.NewReader(out), dir); r.Scan(); {
				if result, ok := r.Result().(*benchfmt.Result); ok {
					seconds, _ := result.Value("sec/op")
					times[side][result.Name.String()] = append(times[side][result.Name.String()], seconds)
				}
			}
		}
	}
	for name := range times[0] {
		base, head := benchmath.NewSample(times[0][name], &benchmath.DefaultThresholds), benchmath.NewSample(times[1][name], &benchmath.DefaultThresholds)
		median := func(s *benchmath.Sample) float64 { return benchmath.AssumeNothing.Summary(s, 0.95).Center }
		test := benchmath.AssumeNothing.Compare(base, head)
		into[name] = append(into[name], reading{median(head) / median(base), test.P < test.Alpha})
	}
	return nil
}

func (s subject) byAbbench(into readings, budget time.Duration, out string) (seconds float64, err error) {
	if _, err := command(s.repo, s.abbench, "compare", "base..head", "--budget", budget.String(), "--out", out); err != nil {
		return 0, err
	}
	r, err := results.Load(out)
	if err != nil {
		return 0, err
	}
	for _, c := range r.Comparisons {
		into[c.Name] = append(into[c.Name], reading{c.Ratio, c.Verdict == results.Faster || c.Verdict == results.Slower})
	}
	return r.Seconds, nil
}

// rms returns the root-mean-square relative error over the named benchmarks.
func (r readings) rms(truth map[string]float64, names ...string) float64 {
	var squares, n float64
	for _, name := range names {
		for _, x := range r[name] {
			miss := x.ratio/truth[name] - 1
			squares, n = squares+miss*miss, n+1
		}
	}
	return math.Sqrt(squares / n)
}

func tabulate(out io.Writer, truth map[string]float64, classic, ours readings) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "benchmark\ttrue change\tgo test error\tcalled a change\tabbench error\tcalled a change\t")
	names := slices.Sorted(maps.Keys(truth))
	for _, name := range names {
		fmt.Fprintf(w, "%s\t%+.1f%%\t", name, 100*(truth[name]-1))
		for _, method := range []readings{classic, ours} {
			called := slices.DeleteFunc(slices.Clone(method[name]), func(r reading) bool { return !r.called })
			fmt.Fprintf(w, "%.2f%%\t%d of %d\t", 100*method.rms(truth, name), len(called), len(method[name]))
		}
		fmt.Fprintln(w)
	}
	a, b := classic.rms(truth, names...), ours.rms(truth, names...)
	fmt.Fprintf(w, "all\t\t%.2f%%\t\t%.2f%%\t%.1f times less\t\n", 100*a, 100*b, a/b)
	return w.Flush()
}
