package calibrate

import (
	"fmt"
	"math"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/crossover"
	"github.com/abbench/abbench/shapes"
)

// tolerableLoss is the most that one threshold may lose somewhere before a
// stepped gate is offered too.
const tolerableLoss = 0.05

// curves are the series that one gate must serve.
type curves struct {
	series []results.Series
	// model is the gate without its thresholds.
	model results.Gate
	axis  shapes.Axis
}

func (c curves) field() crossover.Field {
	f := crossover.Field{Above: c.model.Above}
	for _, s := range c.series {
		f.Curves = append(f.Curves, s.Curve())
	}
	return f
}

// candidates returns round thresholds over the whole range.
func (c curves) candidates() []float64 {
	grid := c.field().Grid()
	for i, x := range grid {
		grid[i] = snap(c.axis, shapes.Round(x, 3))
	}
	return slices.Compact(grid)
}

func (c curves) gateAt(threshold float64) results.Gate {
	g := c.model
	g.At, g.Steps = threshold, nil
	return g
}

func (c curves) score(g results.Gate) *results.Score {
	s := c.field().Score(func(i int) float64 { return g.Threshold(c.series[i].Setting) })
	return &results.Score{Gate: g, Loss: results.Loss(s.Loss), Margin: s.Margin}
}

func (c *calibration) recommend() results.Calibration {
	e := c.entry
	out := results.Calibration{
		Experiment: e.Index, Axis: c.axis.Name, Common: e.Variants[0], Special: e.Variants[1],
		Integer: c.axis.Kind == shapes.Integer, Margin: c.margin,
	}
	all := curves{series: c.series(), axis: c.axis}
	var current *results.Gate
	if e.Gate != nil && e.Gate.Axis == c.axis.Name {
		current, out.GoType = e.Threshold, e.Gate.GoType
	}
	all.model = modelGate(e.Name, current, all.series)
	all.advise(&out, current)
	return out
}

// modelGate takes from the curves what the experiment does not declare: the side
// on which the special path wins, and the axis that a gate could step with.
func modelGate(name string, current *results.Gate, series []results.Series) (g results.Gate) {
	var settings []shapes.Cell
	var trend float64
	for _, s := range series {
		settings = append(settings, s.Setting)
		trend += math.Log(s.Points[len(s.Points)-1].Ratio / s.Points[0].Ratio)
		g = results.Gate{Name: name, Axis: s.Axis, Above: trend < 0}
	}
	if current != nil {
		g = *current
	}
	for _, a := range shapes.Domain(nil, []shapes.Matrix{{Cells: settings}}) {
		if low, high := span(settings, a.Name); low < high && g.Size == "" {
			g.Size = a.Name
		}
	}
	return g
}

func (c curves) advise(out *results.Calibration, current *results.Gate) {
	if len(c.series) == 0 {
		out.Why = "Too few points could be measured."
		return
	}
	candidates := c.candidates()
	out.Swept = results.Range{Low: candidates[0], High: candidates[len(candidates)-1]}
	if current != nil {
		out.Current = c.score(*current)
	}
	best, low, high, ok := c.field().Recommend(candidates, out.Margin)
	switch leads, trails := c.sides(); {
	case !leads:
		out.Why = fmt.Sprintf("%s is nowhere clearly faster in this range, so %s needs no gate here.", out.Special, out.Common)
		return
	case !trails:
		out.Why = fmt.Sprintf("%s is nowhere clearly slower in this range, so it needs no gate here. Widen the range with --axis.", out.Special)
		return
	case !ok:
		out.Why = fmt.Sprintf("No single threshold keeps %s %s%% ahead in every setting without letting it fall behind elsewhere. "+
			"Lower --margin, widen the range, or give the settings gates of their own.", out.Special, shapes.FormatNumber(shapes.Round(100*out.Margin, 3)))
		out.Stepped = c.stepped(out.Margin, current)
		return
	}
	out.Recommended, out.Plateau = c.score(c.gateAt(best.At)), results.Range{Low: low, High: high}
	if current != nil && len(current.Steps) == 0 && c.stays(current.At, best) {
		out.Why = fmt.Sprintf("The full margin would put the gate at %s. The current gate loses less and is nowhere clearly past a crossing, so it stays.",
			shapes.FormatNumber(best.At))
		out.Recommended, out.Plateau = out.Current, results.Range{Low: min(low, current.At), High: max(high, current.At)}
	}
	single := out.Recommended
	if single.Loss.Worst <= tolerableLoss {
		return
	}
	switch stepped := c.stepped(out.Margin, current); {
	case stepped == nil || stepped.Loss.Mean >= single.Loss.Mean:
	case current != nil && single.Loss.Mean > out.Current.Loss.Mean:
		out.Recommended, out.Single = stepped, single
		out.Why = fmt.Sprintf("A single threshold that is safe at every size (%s) would lose more than the current gate, so the gate steps with %s. "+
			"It keeps the current threshold at the sizes where that loses less and is not clearly past a crossing.", shapes.FormatNumber(best.At), c.model.Size)
	default:
		out.Stepped = stepped
	}
}

// stays reports a current threshold that is not worth changing for the sake of the
// margin. It gets the benefit of about a standard error, lest one noisy point oust it.
func (c curves) stays(threshold float64, best crossover.Score) bool {
	const mostDoubt = 0.04
	hopeful := c.field()
	for _, curve := range hopeful.Curves {
		for i, p := range curve {
			curve[i].Ratio *= math.Exp(-min(p.Reach/2, mostDoubt))
		}
	}
	return hopeful.ScoreAt(threshold).Regression <= crossover.Tolerance/2 && c.field().ScoreAt(threshold).Loss.Mean < best.Loss.Mean
}

// sides reports whether the special path is plainly faster anywhere, and plainly
// slower anywhere.
func (c curves) sides() (leads, trails bool) {
	for _, s := range c.series {
		ahead, behind := s.Sides()
		leads, trails = leads || ahead, trails || behind
	}
	return leads, trails
}

// stepped gives each size its own threshold, with a step between sizes whose
// thresholds differ. It returns nil if that makes no step.
func (c curves) stepped(margin float64, current *results.Gate) *results.Score {
	bySize := map[float64][]results.Series{}
	var sizes []float64
	for _, s := range c.series {
		p, _ := s.Setting.Lookup(c.model.Size)
		size, _ := p.Number()
		if size <= 0 {
			return nil
		}
		bySize[size], sizes = append(bySize[size], s), append(sizes, size)
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	var gate results.Gate
	for i, size := range sizes {
		own := c
		own.series = bySize[size]
		best, low, high, ok := own.field().Recommend(own.candidates(), margin)
		if current != nil && own.stays(current.ThresholdAt(size), best) {
			best.At = current.ThresholdAt(size)
			low, high = best.At, best.At
		}
		switch last := gate.ThresholdAt(size); {
		case !ok:
			return nil
		case i == 0:
			gate = c.gateAt(best.At)
		case last < low || last > high:
			gate.Steps = append(gate.Steps, stepsBetween(c.axis, gate.Above, results.Step{From: sizes[i-1], At: last}, results.Step{From: size, At: best.At})...)
		}
	}
	if len(gate.Steps) == 0 {
		return nil
	}
	return c.score(gate)
}

// stepsBetween leads from one measured size's threshold to the next. A large change
// is made in two steps. Otherwise the more cautious threshold covers most of the way.
func stepsBetween(axis shapes.Axis, above bool, from, to results.Step) []results.Step {
	const large = 1.4
	step := func(share, at float64) results.Step {
		return results.Step{From: shapes.Round(between(from.From, to.From, share), 2), At: at}
	}
	switch {
	case max(from.At/to.At, to.At/from.At) > large:
		return []results.Step{step(1.0/3, snap(axis, shapes.Round(between(from.At, to.At, 0.5), 3))), step(2.0/3, to.At)}
	case (to.At < from.At) != above:
		return []results.Step{step(1.0/3, to.At)}
	}
	return []results.Step{step(2.0/3, to.At)}
}
