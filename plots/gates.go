package plots

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// A gate is one that a figure shows.
type gate struct {
	shapes.Gate
	name  string
	style draw.LineStyle
}

// gates returns those that lie on the sweep's axis: the current one, then the
// recommended one, then the stepped one.
func (s sweep) gates() []gate {
	var gates []gate
	add := func(name string, style draw.LineStyle, score *results.Score) {
		if score != nil && score.Gate.Axis == s.axis {
			gates = append(gates, gate{score.Gate, name, style})
		}
	}
	c := *cmp.Or(s.calibration, &results.Calibration{})
	if c.Current == nil && s.experiment.Gate != nil {
		c.Current = &results.Score{Gate: *s.experiment.Gate}
	}
	add("current gate", currentLine(), c.Current)
	add("recommended gate", advisedLine(), c.Recommended)
	add("stepped gate", alternativeLine(), c.Stepped)
	add("single gate", alternativeLine(), c.Single)
	return gates
}

// gate returns a gate that names the sweep's other axes, or an empty one.
func (s sweep) gate() *shapes.Gate {
	gates := s.gates()
	if len(gates) == 0 {
		return &shapes.Gate{}
	}
	return &gates[0].Gate
}

func (g gate) stepped() bool { return len(g.Steps) > 0 }

// keyIndent is the room for a gate's mark before its rule.
const keyIndent vg.Length = 28

// A gateKey spells out each gate, which a mark cannot do for one that steps or
// lies off the axis.
type gateKey struct {
	gates []gate
	rules []textBlock
}

func (s sweep) gateKey() gateKey {
	key := gateKey{gates: s.gates()}
	for _, g := range key.gates {
		key.rules = append(key.rules, wrap(plainText(), g.name+": "+human.Rule(g.Gate), bodyWidth-keyIndent, 3))
	}
	return key
}

func (k gateKey) height() (height vg.Length) {
	for _, rule := range k.rules {
		height += rule.height()
	}
	return height
}

// draw takes the key's room from the top of c. Each gate's mark is drawn by
// sample, about the given centre.
func (k gateKey) draw(c *draw.Canvas, sample func(draw.Canvas, gate, vg.Point)) {
	for i, rule := range k.rules {
		strip := takeTop(c, rule.height())
		sample(strip, k.gates[i], vg.Point{X: strip.Min.X + sampleHalfLength, Y: strip.Max.Y - rule.lineHeight()/2})
		rule.draw(strip, draw.Crop(strip, keyIndent, 0, 0, 0).Rectangle)
	}
}

// sampleHalfLength is half the length of the line that stands for a gate in a key.
const sampleHalfLength vg.Length = 11

func lineSample(c draw.Canvas, g gate, at vg.Point) {
	c.StrokeLine2(g.style, at.X-sampleHalfLength, at.Y, at.X+sampleHalfLength, at.Y)
}

// flags marks the gates that have one threshold for every curve.
func (s sweep) flags() []flag {
	var flags []flag
	for _, g := range slices.DeleteFunc(s.gates(), gate.stepped) {
		flags = append(flags, flag{g.name + " " + human.Exact(g.At), g.At, g.style})
	}
	return flags[:min(len(flags), 2)]
}
