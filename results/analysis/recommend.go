package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

const (
	// tolerableLoss is the most that one threshold may lose somewhere before a
	// stepped gate is offered too.
	tolerableLoss = 0.05
	// thresholdDigits is how many digits a recommended threshold has.
	thresholdDigits = 3
	// mostDoubt is the most, as a log ratio, by which a point is taken to be too high
	// when the current threshold is checked.
	mostDoubt = 0.04
)

// A Sweep is an experiment's special path against its common one, along an axis.
type Sweep struct {
	Experiment      int // index into Record.Experiments
	Axis            shapes.Axis
	Common, Special string
}

// Series returns the sweep's series that a gate can serve: those on a positive axis.
func (w Sweep) Series(r results.Record) []Series {
	return keep(SeriesOf(r), func(s Series) bool {
		return s.Experiment == w.Experiment && s.Axis == w.Axis.Name && s.Variant == w.Special && s.Points[0].X > 0
	})
}

// Recommend finds the gate that suits a sweep of an analysed record. The special path
// must keep a lead of margin at the gate. Current is the gate in force, or nil.
func Recommend(r results.Record, w Sweep, current *shapes.Gate, margin float64) results.Calibration {
	out := results.Calibration{
		Experiment: w.Experiment, Axis: w.Axis.Name, Common: w.Common, Special: w.Special,
		Integer: w.Axis.Kind == shapes.Integer, Margin: margin,
	}
	if current != nil && current.Axis != w.Axis.Name {
		current = nil
	}
	if current != nil {
		out.GoType = current.GoType
	}
	all := gateCurves{series: w.Series(r), axis: w.Axis}
	all.model = modelGate(r.Experiments[w.Experiment].Name, current, all.series)
	all.advise(&out, current)
	return out
}

// gateCurves are the series that one gate must serve.
type gateCurves struct {
	series []Series
	// model is the gate without its thresholds.
	model shapes.Gate
	axis  shapes.Axis
}

func (c gateCurves) curves() []Curve {
	curves := make([]Curve, len(c.series))
	for i, s := range c.series {
		curves[i] = s.Curve()
	}
	return curves
}

func (c gateCurves) grid() lossGrid { return newLossGrid(c.curves(), c.model.Above) }

// candidates returns round thresholds over the whole range.
func (c gateCurves) candidates() []float64 {
	xs := c.grid().xs
	for i, x := range xs {
		xs[i] = Snap(c.axis, shapes.Round(x, thresholdDigits))
	}
	return slices.Compact(xs)
}

func (c gateCurves) gateAt(threshold float64) shapes.Gate {
	g := c.model
	g.At = threshold
	g.Steps = nil
	return g
}

func (c gateCurves) score(g shapes.Gate) *results.Score {
	thresholds := make([]float64, len(c.series))
	for i, s := range c.series {
		thresholds[i] = g.Threshold(s.Setting)
	}
	score := c.grid().try(thresholds).Score
	score.Gate = g
	return &score
}

// modelGate takes from the curves what the experiment does not declare: the side
// on which the special path wins, and the axis that a gate could step with.
func modelGate(name string, current *shapes.Gate, series []Series) shapes.Gate {
	g := shapes.Gate{Name: name}
	var settings []shapes.Cell
	var trend float64
	for _, s := range series {
		settings = append(settings, s.Setting)
		trend += math.Log(s.Points[len(s.Points)-1].Ratio / s.Points[0].Ratio)
		g.Axis = s.Axis
	}
	g.Above = trend < 0
	if current != nil {
		g = *current
	}
	if sizes := VaryingAxes(settings); g.Size == "" && len(sizes) > 0 {
		g.Size = sizes[0].Name
	}
	return g
}

func (c gateCurves) advise(out *results.Calibration, current *shapes.Gate) {
	if len(c.series) == 0 {
		out.Why = "Too few points could be measured."
		return
	}
	candidates := c.candidates()
	out.Swept = results.Range{Low: candidates[0], High: candidates[len(candidates)-1]}
	if current != nil {
		out.Current = c.score(*current)
	}
	best, plateau, ok := c.grid().bestSafe(candidates, out.Margin)
	switch {
	case !slices.ContainsFunc(c.series, Series.Leads):
		out.Why = fmt.Sprintf("%s is nowhere clearly faster in this range, so %s needs no gate here.", out.Special, out.Common)
		return
	case !slices.ContainsFunc(c.series, Series.Trails):
		out.Why = fmt.Sprintf("%s is nowhere clearly slower in this range, so it needs no gate here. Widen the range with --axis.", out.Special)
		return
	case !ok:
		out.Why = fmt.Sprintf("No single threshold keeps %s %s%% ahead in every setting without letting it fall behind elsewhere. "+
			"Lower --margin, widen the range, or give the settings gates of their own.", out.Special, shapes.FormatNumber(shapes.Round(100*out.Margin, 3)))
		out.Stepped = c.stepped(out.Margin, current)
		return
	}
	out.Recommended = c.score(c.gateAt(best.Gate.At))
	out.Plateau = plateau
	if current != nil && len(current.Steps) == 0 && c.worthKeeping(current.At, best) {
		out.Why = fmt.Sprintf("The full margin would put the gate at %s. The current gate loses less and is nowhere clearly past a crossing, so it stays.",
			shapes.FormatNumber(best.Gate.At))
		out.Recommended = out.Current
		out.Plateau = results.Range{Low: min(plateau.Low, current.At), High: max(plateau.High, current.At)}
	}
	single := out.Recommended
	if single.Loss.Worst <= tolerableLoss {
		return
	}
	stepped := c.stepped(out.Margin, current)
	if stepped == nil || stepped.Loss.Mean >= single.Loss.Mean {
		return
	}
	if current == nil || single.Loss.Mean <= out.Current.Loss.Mean {
		out.Stepped = stepped
		return
	}
	out.Recommended = stepped
	out.Single = single
	out.Why = fmt.Sprintf("A single threshold that is safe at every size (%s) would lose more than the current gate, so the gate steps with %s. "+
		"It keeps the current threshold at the sizes where that loses less and is not clearly past a crossing.", shapes.FormatNumber(best.Gate.At), c.model.Size)
}

// worthKeeping reports a current threshold that is not worth changing for the sake of
// the margin. One noisy point should not replace it, so every point gets the benefit of
// about a standard error.
func (c gateCurves) worthKeeping(threshold float64, best trial) bool {
	hopeful := c.curves()
	for _, curve := range hopeful {
		for i, p := range curve {
			curve[i].Ratio *= math.Exp(-min(p.HalfWidth/errorsPerHalfWidth, mostDoubt))
		}
	}
	safe := newLossGrid(hopeful, c.model.Above).tryAt(threshold).regression <= tolerance/2
	return safe && c.grid().tryAt(threshold).Loss.Mean < best.Loss.Mean
}
