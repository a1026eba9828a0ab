package measure

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
)

// A gap is how far apart two groups of runs are on a figure.
type gap struct {
	// comparable is false if they have no offset in common.
	comparable    bool
	size          float64
	first, second spread
}

// A spread is how a group's runs scatter at one offset.
type spread struct {
	variance float64
	// freedom is 0 if there are too few runs to tell.
	freedom float64
	count   float64
}

// gapBetween compares like with like, since the offset alone can change a figure by a third.
func gapBetween(first, second []run, figure func(results.Replicate) float64) gap {
	firsts, seconds := byPlace(first, figure), byPlace(second, figure)
	g := gap{first: spreadOf(firsts), second: spreadOf(seconds)}
	var sum float64
	for place, own := range firsts {
		if others := seconds[place]; len(others) > 0 {
			sum += float64(len(own)) * (analysis.Median(own) - analysis.Median(others))
			g.first.count += float64(len(own))
			g.second.count += float64(len(others))
			g.comparable = true
		}
	}
	g.size = math.Abs(sum) / max(g.first.count, 1)
	return g
}

// noSteadier takes the first group to scatter as much as the second, if it has too few
// runs to show its own spread. That suits runs that are like the second's, but longer.
func (g gap) noSteadier() gap {
	if g.first.freedom == 0 {
		g.first.variance = g.second.variance
		g.first.freedom = g.second.freedom
	}
	return g
}

// beyondNoise reports a gap that is there with the given confidence, by Welch's test.
func (g gap) beyondNoise(confidence float64) bool {
	if !g.comparable || g.first.freedom == 0 || g.second.freedom == 0 {
		return false
	}
	a, b := g.first.variance/g.first.count, g.second.variance/g.second.count
	if a+b == 0 {
		return g.size > 0
	}
	freedom := (a + b) * (a + b) / (a*a/g.first.freedom + b*b/g.second.freedom)
	return g.size > math.Sqrt(a+b)*distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1+confidence)/2)
}

func byPlace(runs []run, figure func(results.Replicate) float64) map[int][]float64 {
	values := map[int][]float64{}
	for _, r := range runs {
		values[r.place] = append(values[r.place], figure(r.Replicate))
	}
	return values
}

func spreadOf(values map[int][]float64) spread {
	var s spread
	for _, own := range values {
		if len(own) > 1 {
			s.variance += stat.Variance(own, nil) * float64(len(own)-1)
			s.freedom += float64(len(own) - 1)
		}
	}
	s.variance /= max(s.freedom, 1)
	return s
}
