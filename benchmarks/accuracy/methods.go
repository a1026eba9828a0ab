package main

import (
	"bytes"
	"math"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

// A reading is what one run of a method says of a benchmark.
type reading struct {
	ratio float64
	// called reports a verdict of faster or slower.
	called bool
	// offsetEffect is how far apart the log ratios at the code's offsets lie.
	offsetEffect float64
}

type readings map[string][]reading

// byGoTest alternates the two test binaries, and compares them as benchstat does.
func (s subject) byGoTest(into readings, rounds int, length time.Duration, oneCPU bool) error {
	args := []string{"-test.run=^$", "-test.bench=.", "-test.benchtime=" + length.String()}
	if oneCPU {
		args = append(args, "-test.cpu=1")
	}
	times := [2]map[string][]float64{{}, {}}
	for range rounds {
		for side, dir := range s.sides {
			out, err := command(dir, filepath.Join(dir, testBinary), args...)
			if err != nil {
				return err
			}
			readTimes(times[side], out)
		}
	}
	for name := range times[0] {
		base := benchmath.NewSample(times[0][name], &benchmath.DefaultThresholds)
		head := benchmath.NewSample(times[1][name], &benchmath.DefaultThresholds)
		test := benchmath.AssumeNothing.Compare(base, head)
		into[name] = append(into[name], reading{ratio: analysis.Median(head.Values) / analysis.Median(base.Values), called: test.P < test.Alpha})
	}
	return nil
}

func readTimes(into map[string][]float64, output []byte) {
	for r := benchfmt.NewReader(bytes.NewReader(output), "go test"); r.Scan(); {
		result, ok := r.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		name, parts := result.Name.Parts()
		withoutProcs := slices.DeleteFunc(parts, func(part []byte) bool { return part[0] == '-' })
		whole := string(name) + string(bytes.Join(withoutProcs, nil))
		seconds, _ := result.Value("sec/op")
		into[whole] = append(into[whole], seconds)
	}
}

// byAbbench runs abbench with its defaults. Of a benchmark's two rows, the first is for one CPU.
func (s subject) byAbbench(into readings, out string, oneCPU bool) (seconds float64, err error) {
	if _, err := command(s.repo, s.abbench, "compare", "base..head", *pkg, "--out", out); err != nil {
		return 0, err
	}
	r, err := results.Load(out)
	if err != nil {
		return 0, err
	}
	rows := map[string]reading{}
	for _, c := range r.Comparisons {
		if _, isSecond := rows[c.Name]; !isSecond || !oneCPU {
			rows[c.Name] = reading{c.Ratio, c.Verdict == results.Faster || c.Verdict == results.Slower, offsetEffect(r.Cells[c.Cell])}
		}
	}
	for name, row := range rows {
		into[name] = append(into[name], row)
	}
	return r.Seconds, nil
}

func offsetEffect(c results.Cell) float64 {
	byOffset := map[int][]float64{}
	for _, r := range c.Replicates {
		offset := r.Samples[0].Offset
		byOffset[offset] = append(byOffset[offset], math.Log(r.NSPerOp(1)/r.NSPerOp(0)))
	}
	var medians []float64
	for _, logRatios := range byOffset {
		medians = append(medians, analysis.Median(logRatios))
	}
	return slices.Max(medians) - slices.Min(medians)
}
