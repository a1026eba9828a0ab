package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/abbench/abbench/results"
)

// Confidence is the rate at which an interval covers the truth.
const Confidence = 0.95

// trimmed is the share of observations set aside at each end.
const trimmed = 0.15

// An Observation is one replicate's value. Observations with the same positive
// Cluster share an error; the others are independent.
type Observation struct {
	Value   float64
	Cluster int
}

// An Estimate is a mean, and its standard error with DF degrees of freedom.
type Estimate struct {
	Mean, SE, DF float64
}

// Known reports whether there were enough observations for an interval.
func (e Estimate) Known() bool { return e.DF >= 1 }

// Estimated estimates a figure from at least one replicate.
//
// The unit of evidence is the replicate, never the turn: turns within one
// process agree closely with each other whether or not they are right. The
// estimate is a trimmed mean, so that one disturbed replicate cannot move it,
// and its error comes from the spread between link layouts, so that what a
// layout's replicates share is not counted as evidence twice.
func Estimated(replicates []results.Replicate, figure func(results.Replicate) float64) Estimate {
	observations := make([]Observation, len(replicates))
	for i, r := range replicates {
		observations[i] = Observation{Value: figure(r), Cluster: r.Layout}
	}
	return Summarize(observations)
}

// LogRatio estimates the log of a variant's time over the baseline's.
func LogRatio(replicates []results.Replicate, variant int) Estimate {
	return Estimated(replicates, func(r results.Replicate) float64 {
		return math.Log(r.NSPerOp(variant) / r.NSPerOp(0))
	})
}

// Summarize estimates the centre of at least one observation.
func Summarize(observations []Observation) Estimate {
	n := len(observations)
	values := make([]float64, n)
	for i, o := range observations {
		values[i] = o.Value
	}
	slices.Sort(values)
	cut := int(trimmed*float64(n) + 0.2)
	kept := values[cut : n-cut]
	e := Estimate{Mean: stat.Mean(kept, nil)}

	// The trimmed mean varies as the winsorized values do (Tukey and McLaughlin).
	winsorize := func(v float64) float64 { return min(max(v, kept[0]), kept[len(kept)-1]) }
	var centre float64
	for _, v := range values {
		centre += winsorize(v) / float64(n)
	}
	var squares float64
	var residuals []float64
	place := map[int]int{}
	for _, o := range observations {
		if _, seen := place[o.Cluster]; !seen || o.Cluster <= 0 {
			place[o.Cluster] = len(residuals)
			residuals = append(residuals, 0)
		}
		r := winsorize(o.Value) - centre
		residuals[place[o.Cluster]] += r
		squares += r * r
	}
	var clustered float64
	for _, r := range residuals {
		clustered += r * r
	}
	clusters, h := float64(len(residuals)), float64(len(kept))
	// The caller may stop sampling when the spread happens to look small. A third
	// of the degrees of freedom pays for that, as the simulations in the tests show.
	if e.DF = (min(clusters, h) - 1) * 2 / 3; !e.Known() {
		return e
	}
	clustered *= clusters / (clusters - 1) * float64(n-1) / float64(n)
	// Clusters cannot make an estimate surer than independent replicates would.
	e.SE = math.Sqrt(max(squares, clustered) / (h * (h - 1)))
	return e
}

// HalfWidth returns how far the interval reaches either side of the mean.
func (e Estimate) HalfWidth() float64 {
	if !e.Known() {
		return math.Inf(1)
	}
	return e.SE * distuv.StudentsT{Sigma: 1, Nu: e.DF}.Quantile((1+Confidence)/2)
}

// P returns the two-sided p-value of a true mean of zero.
func (e Estimate) P() float64 {
	switch {
	case !e.Known() || e.Mean == 0:
		return 1
	case e.SE == 0:
		return 0
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: e.DF}.CDF(-math.Abs(e.Mean)/e.SE)
}
