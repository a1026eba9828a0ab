package dictview

import (
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
)

// Path is a way to do the cast. It changes the time taken and nothing else.
type Path int

const (
	// Auto leaves the choice to the gate's ratios.
	Auto Path = iota
	// Unpack builds one view per dictionary value, then gathers views by key.
	Unpack
	// Direct builds one view per row from the dictionary's buffers.
	Direct
)

// String returns "auto", "unpack" or "direct".
func (p Path) String() string {
	switch p {
	case Auto:
		return "auto"
	case Unpack:
		return "unpack"
	case Direct:
		return "direct"
	}
	return fmt.Sprintf("Path(%d)", int(p))
}

const defaultRatio = 0.5

// Gate picks the path from the shape of the input: direct when
// rows < floor(values*ratio), and unpack otherwise. The zero Gate has the
// ratio 1/2 at every size.
type Gate struct {
	// Ratio applies to dictionaries below the first step. Zero means 1/2.
	// It may be above 1.
	Ratio float64
	// Steps give larger dictionaries their own ratios, in ascending order of
	// Values.
	Steps []Step
	// Force, unless it is Auto, overrides the ratios.
	Force Path
}

// Step is the ratio for dictionaries of at least Values values, up to the next
// step. A zero Ratio means 1/2.
type Step struct {
	Values int
	Ratio  float64
}

// Choose returns the path, Unpack or Direct, for rows keys into a dictionary of
// the given number of values. The gate must be valid.
func (g Gate) Choose(rows, values int) Path {
	if g.Force != Auto {
		return g.Force
	}
	ratio := g.Ratio
	for _, step := range g.Steps {
		if values >= step.Values {
			ratio = step.Ratio
		}
	}
	if ratio == 0 {
		ratio = defaultRatio
	}
	if float64(rows) < math.Floor(float64(values)*ratio) {
		return Direct
	}
	return Unpack
}

// Validate returns the [arrow.ErrInvalid] with which [Cast] would refuse the
// gate, or nil.
func (g Gate) Validate() error {
	if g.Force < Auto || g.Force > Direct {
		return fmt.Errorf("%w: dictview: gate forces %v; want Auto, Unpack or Direct", arrow.ErrInvalid, g.Force)
	}
	if !isRatio(g.Ratio) {
		return fmt.Errorf("%w: dictview: gate has ratio %v; want a finite number, zero or more", arrow.ErrInvalid, g.Ratio)
	}
	least := 0
	for i, step := range g.Steps {
		if !isRatio(step.Ratio) {
			return fmt.Errorf("%w: dictview: gate step %d has ratio %v; want a finite number, zero or more",
				arrow.ErrInvalid, i, step.Ratio)
		}
		if step.Values < least {
			return fmt.Errorf("%w: dictview: gate step %d starts at %d values; want at least %d, as steps must ascend",
				arrow.ErrInvalid, i, step.Values, least)
		}
		least = step.Values + 1
	}
	return nil
}

func isRatio(r float64) bool { return r >= 0 && r <= math.MaxFloat64 }
