package analysis

import (
	"maps"
	"math"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// exactDigits is how many digits of a metric's value are kept, so that averaging
// does not leave an exact count a hair off.
const exactDigits = 12

// A reader takes one metric from a sample, and reports whether the sample has it.
type reader func(results.Sample) (float64, bool)

func readAllocBytes(s results.Sample) (float64, bool) { return s.AllocBytes, true }
func readAllocs(s results.Sample) (float64, bool)     { return s.Allocs, true }
func readPeakBytes(s results.Sample) (float64, bool)  { return s.PeakBytes, s.PeakBytes > 0 }

// readReported reads a metric that a benchmark reported.
func readReported(unit string) reader {
	return func(s results.Sample) (float64, bool) {
		x, ok := s.Metrics[unit]
		return x, ok && !math.IsNaN(x) && !math.IsInf(x, 0)
	}
}

// reportedUnits returns the units that any sample reports, in order.
func reportedUnits(replicates []results.Replicate) []string {
	units := map[string]bool{}
	for _, r := range replicates {
		for _, s := range r.Samples {
			for unit := range s.Metrics {
				units[unit] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(units))
}

// A column is one metric of one variant, down a cell's replicates.
type column struct {
	read    reader
	variant int
}

// lookUp returns the metric's mean over the variant's samples that have it.
func (c column) lookUp(r results.Replicate) (float64, bool) {
	var sum, n float64
	for _, s := range r.Samples {
		if x, ok := c.read(s); ok && s.Variant == c.variant {
			sum += x
			n++
		}
	}
	return sum / n, n > 0
}

func (c column) has(r results.Replicate) bool {
	_, ok := c.lookUp(r)
	return ok
}

// value returns the metric in a replicate that has it.
func (c column) value(r results.Replicate) float64 {
	x, _ := c.lookUp(r)
	return shapes.Round(x, exactDigits)
}

// all reports whether the metric passes a test in every replicate.
func (c column) all(replicates []results.Replicate, test func(float64) bool) bool {
	return !slices.ContainsFunc(replicates, func(r results.Replicate) bool { return !test(c.value(r)) })
}

func (c column) constant(replicates []results.Replicate) bool {
	first := c.value(replicates[0])
	return c.all(replicates, func(x float64) bool { return x == first })
}

func (c column) positive(replicates []results.Replicate) bool {
	return c.all(replicates, func(x float64) bool { return x > 0 })
}

// level returns the value to show for the metric.
func (c column) level(replicates []results.Replicate) float64 {
	return shapes.Round(Estimated(longest(replicates), c.value).Mean, exactDigits)
}

// overAllRuns is [Estimated] for a figure that may grow with the length of a run, such as
// peak memory. Whole runs that change more than short ones, but the same way, cast no
// doubt on the change. The caller stretches the interval to what they read instead.
func overAllRuns(replicates []results.Replicate, figure func(results.Replicate) float64) Estimate {
	e := Estimated(replicates, figure)
	e.Doubt = 0
	return e
}
