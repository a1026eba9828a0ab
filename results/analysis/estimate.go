package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/abbench/abbench/results"
)

// Confidence is the rate at which an interval covers the truth.
const Confidence = 0.95

const (
	// trimmed is the share of observations set aside at each end.
	trimmed = 0.15
	// wholeWeight is what a whole run counts for beside a short one. It is ten times
	// as long, but its processes and its layout are no less a matter of luck.
	wholeWeight = 4
	// leastPerOffset is how many observations each offset needs for its own mean.
	leastPerOffset = 2
	// clearlyNarrower is the share of its width that an interval must lose by that. Taking
	// any narrower one would favour luck.
	clearlyNarrower = 0.7
	// stoppingAllowance is the share of the degrees of freedom that is kept. Sampling
	// may stop when the spread happens to look small, and the simulations in the tests
	// show that this much makes up for it.
	stoppingAllowance = 2.0 / 3
)

// An Observation is one replicate's value.
type Observation struct {
	Value float64
	// Observations with the same positive Cluster share an error. The others are independent.
	Cluster int
	// Offset says where the code lay. Each offset counts alike, however often it was drawn.
	Offset int
	Whole  bool
}

// An Estimate is a mean, and its standard error with DF degrees of freedom.
type Estimate struct {
	Mean, SE, DF float64
	// Doubt is how far the mean may be off in a way that more replicates of the same
	// kind would not show. It widens the interval.
	Doubt float64
}

// Known reports whether there were enough observations for an interval.
func (e Estimate) Known() bool { return e.DF >= 1 }

// Estimated estimates a figure from at least one replicate.
//
// The unit of evidence is the replicate, never the turn: turns within one
// process agree closely with each other whether or not they are right.
func Estimated(replicates []results.Replicate, figure func(results.Replicate) float64) Estimate {
	observations := make([]Observation, len(replicates))
	for i, r := range replicates {
		// A stored replicate may span all offsets, in any order.
		offset := slices.MinFunc(r.Samples, func(a, b results.Sample) int { return a.Offset - b.Offset }).Offset
		observations[i] = Observation{Value: figure(r), Cluster: r.Layout, Offset: offset, Whole: r.Whole}
	}
	return Summarize(observations)
}

// LogRatio estimates the log of a variant's time over the baseline's. If other
// programs held up most replicates, the interval allows for all that they can have cost.
func LogRatio(replicates []results.Replicate, variant int) Estimate {
	e := Estimated(replicates, func(r results.Replicate) float64 {
		return math.Log(r.NSPerOp(variant) / r.NSPerOp(0))
	})
	disturbance := func(s results.Sample) float64 { return s.Disturbance }
	var doubts []float64
	for _, r := range replicates {
		doubts = append(doubts, -math.Log1p(-max(r.Mean(0, disturbance), r.Mean(variant, disturbance))))
	}
	e.Doubt += Median(doubts)
	return e
}

// Median returns the middle of at least one value.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// Summarize estimates the centre of at least one observation.
//
// Every offset is tried, so a difference between offsets is no error. Allowing for it costs
// degrees of freedom, so that is done only where it clearly narrows the interval.
func Summarize(observations []Observation) Estimate {
	plain := trimmedMean(observations, 1)
	centre, centred, offsets := withoutOffsets(observations)
	if offsets < 2 {
		return plain
	}
	byOffset := trimmedMean(centred, offsets)
	byOffset.Mean += centre
	if byOffset.HalfWidth() < clearlyNarrower*plain.HalfWidth() {
		return byOffset
	}
	return plain
}

// trimmedMean leaves out the extremes, so that one disturbed replicate cannot move it. Its
// error comes from the spread between clusters, so that what a cluster shares is not
// counted as evidence twice. Short runs only stand in for whole ones, so the interval
// always holds what the whole runs read. fitted is the number of centres that the
// observations are spread around.
func trimmedMean(observations []Observation, fitted int) Estimate {
	kept, winsorized := trim(observations)
	shares := sharesOf(kept)
	var e Estimate
	for i, o := range kept {
		e.Mean += shares[i] * o.Value
	}
	squares, clusters := sumOfSquares(winsorized)
	e.DF = float64(min(clusters, len(kept))-fitted) * stoppingAllowance
	if !e.Known() {
		return e
	}
	e.SE = math.Sqrt(squares / float64(len(kept)-fitted) * floats.Dot(shares, shares))

	var whole []float64
	for _, o := range observations {
		if o.Whole {
			whole = append(whole, o.Value)
		}
	}
	if len(whole) > 0 {
		e.Doubt = max(0, math.Abs(Median(whole)-e.Mean)-e.HalfWidth())
	}
	return e
}

// sharesOf returns each observation's share in the mean, such that all offsets count alike.
func sharesOf(observations []Observation) []float64 {
	atOffset := map[int]float64{}
	for _, o := range observations {
		atOffset[o.Offset] += o.weight()
	}
	shares := make([]float64, len(observations))
	for i, o := range observations {
		shares[i] = o.weight() / atOffset[o.Offset] / float64(len(atOffset))
	}
	return shares
}

// trim returns the observations without their extremes, and all of them with the extremes
// moved in to the nearest that is kept. Whole runs are trimmed only among themselves, since
// one that stands apart from the short ones is the likelier to be right.
func trim(observations []Observation) (kept, winsorized []Observation) {
	const roundUpFrom = 0.7
	for _, whole := range []bool{false, true} {
		own := keep(observations, func(o Observation) bool { return o.Whole == whole })
		slices.SortStableFunc(own, func(a, b Observation) int { return cmp.Compare(a.Value, b.Value) })
		cut := int(trimmed*float64(len(own)) + 1 - roundUpFrom)
		kept = append(kept, own[cut:len(own)-cut]...)
		for _, o := range own {
			o.Value = min(max(o.Value, own[cut].Value), own[len(own)-cut-1].Value)
			winsorized = append(winsorized, o)
		}
	}
	return kept, winsorized
}

func (o Observation) weight() float64 {
	if o.Whole {
		return wholeWeight
	}
	return 1
}

// withoutOffsets takes each offset's median from its observations, and returns the
// mean of the medians. It returns no offsets if some has too few observations.
func withoutOffsets(observations []Observation) (centre float64, centred []Observation, count int) {
	byOffset := map[int][]float64{}
	for _, o := range observations {
		byOffset[o.Offset] = append(byOffset[o.Offset], o.Value)
	}
	offsets := slices.Sorted(maps.Keys(byOffset))
	tooFew := slices.ContainsFunc(offsets, func(offset int) bool { return len(byOffset[offset]) < leastPerOffset })
	if len(offsets) == 1 || tooFew || len(observations) < leastPerOffset*(len(offsets)+1) {
		return 0, nil, 0
	}
	medians := map[int]float64{}
	for _, offset := range offsets {
		medians[offset] = Median(byOffset[offset])
		centre += medians[offset] / float64(len(offsets))
	}
	centred = slices.Clone(observations)
	for i := range centred {
		centred[i].Value -= medians[centred[i].Offset]
	}
	return centre, centred, len(offsets)
}

// sumOfSquares also returns the number of clusters. A trimmed mean varies as the winsorized
// values do (Tukey and McLaughlin).
func sumOfSquares(observations []Observation) (squares float64, clusters int) {
	n := float64(len(observations))
	var centre float64
	for _, o := range observations {
		centre += o.Value / n
	}
	var sums []float64 // of each cluster's residuals
	place := map[int]int{}
	for _, o := range observations {
		if _, seen := place[o.Cluster]; !seen || o.Cluster <= 0 {
			place[o.Cluster] = len(sums)
			sums = append(sums, 0)
		}
		residual := o.Value - centre
		sums[place[o.Cluster]] += residual
		squares += residual * residual
	}
	if len(sums) == 1 {
		return squares, 1
	}
	clustered := floats.Dot(sums, sums) * float64(len(sums)) / float64(len(sums)-1) * (n - 1) / n
	// Clusters cannot make an estimate surer than independent replicates would.
	return max(squares, clustered), len(sums)
}

// HalfWidth returns how far the interval extends either side of the mean.
func (e Estimate) HalfWidth() float64 { return e.halfWidthAt(Confidence) }

func (e Estimate) halfWidthAt(confidence float64) float64 {
	if !e.Known() {
		return math.Inf(1)
	}
	return e.Doubt + e.SE*distuv.StudentsT{Sigma: 1, Nu: e.DF}.Quantile((1+confidence)/2)
}

// P returns the two-sided p-value of a true mean of zero.
func (e Estimate) P() float64 {
	distance := math.Abs(e.Mean) - e.Doubt
	switch {
	case !e.Known() || distance <= 0:
		return 1
	case e.SE == 0:
		return 0
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: e.DF}.CDF(-distance/e.SE)
}
