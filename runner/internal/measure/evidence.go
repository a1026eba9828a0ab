package measure

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

// A fidelity is how close a run comes to what `go test -bench` does.
type fidelity int

const (
	short fidelity = iota
	// whole runs have their full length, but the benchmarks before them may not.
	whole
	// ordinary runs also follow whole runs of the benchmarks before them.
	ordinary
)

// A run is a replicate, and how it was made.
type run struct {
	results.Replicate
	fidelity fidelity
	// place numbers the offset of its layout, from 0.
	place int
}

// An evidence is the runs of a cell that count, and the kind of run to make next.
type evidence struct {
	counted []run
	next    fidelity
}

// A tolerance says when two groups of runs agree on a figure.
type tolerance struct {
	// close is a gap too small to matter.
	close float64
	// far is a gap too large to put down to noise.
	far float64
}

const (
	// closeShare is the gap between short and whole runs that does not matter, as a
	// share of the precision.
	closeShare = 0.5
	// farGap is the gap at which short runs stop counting however noisy they are. The
	// interval holds the whole runs in any case.
	farGap = 0.03
	// gapPerChange lets both grow with the change, since a point matters less in +200%.
	gapPerChange = 0.025
	// gapConfidence is high, because the gap is judged again after every run.
	gapConfidence = 0.99
	// doubtConfidence is enough to make the next run a whole one, which can settle it.
	doubtConfidence = 0.85
	// enoughToKnowNoise is how many runs show their own spread.
	enoughToKnowNoise = 3
)

// weigh decides which of a cell's runs count. The most faithful always do, and the
// others for as long as they agree with those.
func weigh(runs []run, precision float64) evidence {
	shorts, wholes, ordinaries := having(runs, short), having(runs, whole), having(runs, ordinary)
	if len(ordinaries) > 0 && len(wholes) >= enoughToKnowNoise && dependsOnEarlierBenchmarks(wholes, ordinaries, precision) {
		return evidence{ordinaries, ordinary}
	}
	wholes = append(ordinaries, wholes...)
	switch {
	case len(wholes) == 0:
		return evidence{runs, short}
	case len(shorts) == 0 && len(wholes) > 1:
		return evidence{runs, whole}
	case len(shorts) == 0:
		return evidence{runs, short}
	}
	next := short
	for _, f := range figuresOf(wholes[0].Replicate, precision) {
		g := gapBetween(wholes, shorts, f.value).noSteadier()
		significant := g.size > f.close && g.beyondNoise(gapConfidence)
		if significant || g.size > f.far && len(shorts) >= enoughToKnowNoise {
			return evidence{wholes, whole}
		}
		if g.size > 2*f.close && g.beyondNoise(doubtConfidence) && len(wholes) < enoughToKnowNoise {
			next = whole
		}
	}
	return evidence{runs, next}
}

// dependsOnEarlierBenchmarks reports a cell that reads otherwise after whole runs of
// the benchmarks before it. Repeating all those is dear, so the gap must be plain.
func dependsOnEarlierBenchmarks(wholes, ordinaries []run, precision float64) bool {
	const (
		leastTimeGap    = 0.3 // the machine's speed drifts between runs
		leastDeviations = 4.5
	)
	model := ordinaries[0].Replicate
	figures := figuresOf(model, precision)
	for v := range model.Samples {
		figures = append(figures, figure{logTime(v), tolerance{far: leastTimeGap}})
	}
	return slices.ContainsFunc(figures, func(f figure) bool {
		others := valuesOf(wholes, f.value)
		size := math.Abs(analysis.Median(valuesOf(ordinaries, f.value)) - analysis.Median(others))
		atOneOffset := gapBetween(ordinaries, wholes, f.value).noSteadier()
		return size > max(f.far, leastDeviations*stat.StdDev(others, nil)) || atOneOffset.size > f.far && atOneOffset.beyondNoise(gapConfidence)
	})
}

func having(runs []run, f fidelity) []run {
	return slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return r.fidelity != f })
}

func valuesOf(runs []run, figure func(results.Replicate) float64) []float64 {
	values := make([]float64, len(runs))
	for i, r := range runs {
		values[i] = figure(r.Replicate)
	}
	return values
}

func logTime(variant int) func(results.Replicate) float64 {
	return func(r results.Replicate) float64 { return math.Log(r.NSPerOp(variant)) }
}

func logRatio(variant int) func(results.Replicate) float64 {
	return func(r results.Replicate) float64 { return math.Log(r.NSPerOp(variant) / r.NSPerOp(0)) }
}

// A figure is one change that a row reports.
type figure struct {
	value func(results.Replicate) float64
	tolerance
}

// figuresOf returns the changes that a replicate holds. The levels that a row shows come
// from whole runs in any case, so short runs need only agree on these.
func figuresOf(model results.Replicate, precision float64) []figure {
	// Below these amounts, a change of memory counts in proportion to them. That
	// keeps a stray allocation, or the collector's timing, from passing for a change.
	const leastBytes, leastAllocs, leastPeak = 100, 1, 64 << 20
	forAllocations := tolerance{close: 0.02, far: 0.05}
	forPeak := tolerance{close: 0.15, far: 0.15}

	var figures []figure
	addTimeLike := func(value func(results.Replicate) float64) {
		scaled := gapPerChange * math.Abs(value(model))
		figures = append(figures, figure{value, tolerance{max(closeShare*precision, scaled), max(farGap, precision, scaled)}})
	}
	for v := 1; v < len(model.Samples); v++ {
		addTimeLike(logRatio(v))
		for _, unit := range slices.Sorted(maps.Keys(model.Samples[v].Metrics)) {
			addTimeLike(change(v, math.SmallestNonzeroFloat64, func(s results.Sample) float64 { return s.Metrics[unit] }))
		}
		figures = append(figures,
			figure{change(v, leastBytes, func(s results.Sample) float64 { return s.AllocBytes }), forAllocations},
			figure{change(v, leastAllocs, func(s results.Sample) float64 { return s.Allocs }), forAllocations},
			figure{change(v, leastPeak, func(s results.Sample) float64 { return s.PeakBytes }), forPeak})
	}
	return figures
}

// change returns a variant's change in a metric that may be zero or negative, as a
// share of the larger value, or of least.
func change(variant int, least float64, metric func(results.Sample) float64) func(results.Replicate) float64 {
	return func(r results.Replicate) float64 {
		before, after := metric(r.Samples[0]), metric(r.Samples[variant])
		return (after - before) / max(math.Abs(before), math.Abs(after), least)
	}
}
