package shapes

import "math"

// A Gate is the threshold at which code switches from an experiment's first
// variant, the common path, to its second, the special path.
type Gate struct {
	// Name ties together the experiments that share this gate, so that the
	// calibration of one applies to all. It defaults to the experiment's name.
	Name string `json:"name"`
	// The special path is taken where Axis is below At, or from At upwards if
	// Above is set.
	Axis  string  `json:"axis"`
	At    float64 `json:"at"`
	Above bool    `json:"above,omitempty"`
	// Size optionally names a second numeric axis that the gate may step with,
	// and Product what Axis times Size is called.
	Size    string `json:"size,omitempty"`
	Product string `json:"product,omitempty"`
	// Variant optionally names a third variant that applies the gate itself,
	// reading the threshold from c.Float("gate"). Calibration times it to
	// confirm what it recommends.
	Variant string `json:"variant,omitempty"`
	// GoType optionally names a struct type with the fields of dictview.Gate,
	// in which `--format go` declares the result.
	GoType string `json:"go_type,omitempty"`
	// Steps replace At from some sizes up. They are in ascending order.
	Steps []Step `json:"steps,omitempty"`
}

// A Step replaces a gate's threshold for sizes of From and more.
type Step struct {
	From float64 `json:"from"`
	At   float64 `json:"at"`
}

// Threshold returns the gate's threshold for a cell.
func (g Gate) Threshold(c Cell) float64 {
	p, _ := c.Lookup(g.Size)
	size, ok := p.Number()
	if !ok {
		size = math.Inf(-1)
	}
	return g.ThresholdAt(size)
}

// ThresholdAt returns the gate's threshold for a value of its Size axis.
func (g Gate) ThresholdAt(size float64) float64 {
	at := g.At
	for _, s := range g.Steps {
		if size >= s.From {
			at = s.At
		}
	}
	return at
}
