package results

import (
	"errors"
	"fmt"
	"slices"
)

// validate checks what the readers of a record rely on.
func (r *Record) validate() error {
	if r.Comparisons == nil {
		return errors.New(`it has no "comparisons"`)
	}
	var experiments []int
	for _, c := range r.Cells {
		experiments = append(experiments, c.Experiment)
		if err := c.validate(); err != nil {
			return fmt.Errorf("cell %q %w", c.Name, err)
		}
	}
	for _, c := range r.Crossovers {
		experiments = append(experiments, c.Experiment)
	}
	for _, c := range r.Calibrations {
		experiments = append(experiments, c.Experiment)
	}
	for _, t := range r.Tunings {
		experiments = append(experiments, t.Experiment)
	}
	for _, i := range experiments {
		if i < 0 || i >= len(r.Experiments) {
			return fmt.Errorf("it refers to experiment %d, of %d", i, len(r.Experiments))
		}
	}
	for _, c := range r.Comparisons {
		switch {
		case c.Cell < 0 || c.Cell >= len(r.Cells):
			return fmt.Errorf("comparison %q refers to cell %d, of %d", c.Name, c.Cell, len(r.Cells))
		case !slices.Contains([]Verdict{Faster, Slower, Same, Unsure, Failed, Untimed}, c.Verdict):
			return fmt.Errorf("comparison %q has the verdict %q", c.Name, c.Verdict)
		case c.Ratio < 0 || c.HasInterval() && !(0 < c.Low && c.Low <= c.Ratio && c.Ratio <= c.High):
			return fmt.Errorf("comparison %q has a ratio outside its interval", c.Name)
		}
	}
	for _, m := range r.Measurements {
		if m.Cell < 0 || m.Cell >= len(r.Cells) {
			return fmt.Errorf("measurement %q refers to cell %d, of %d", m.Name, m.Cell, len(r.Cells))
		}
	}
	return nil
}

func (c Cell) validate() error {
	if len(c.Variants) == 0 {
		return errors.New("has no variants")
	}
	for _, r := range c.Replicates {
		sampled := make([]bool, len(c.Variants))
		for _, s := range r.Samples {
			if s.Variant < 0 || s.Variant >= len(sampled) || s.Ops < 1 || s.NS <= 0 {
				return errors.New("has a sample without a variant or a time")
			}
			sampled[s.Variant] = true
		}
		if slices.Contains(sampled, false) {
			return errors.New("has a replicate that lacks a variant")
		}
	}
	return nil
}
