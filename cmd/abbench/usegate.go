package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/runner/suite"
	"github.com/abbench/abbench/shapes"
)

func (o *options) addGateFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&o.gate, "gate", "", "the threshold for gated code: a number, or a calibration's `record`")
	f.BoolVar(&o.stepped, "stepped", false, "with --gate, take the record's stepped gate")
	f.BoolVar(&o.force, "force", false, "with --gate, accept a record from another CPU")
}

// chosenGate returns what --gate asks for, or nil.
func (l *lab) chosenGate(parts []suite.Part) (*results.Gate, error) {
	if l.gate == "" {
		if l.stepped {
			return nil, errors.New("--stepped needs --gate RECORD")
		}
		return nil, nil
	}
	applies := func(g *results.Gate) bool {
		return slices.ContainsFunc(parts, func(p suite.Part) bool { return p.Takes(g) })
	}
	if !applies(&results.Gate{}) {
		return nil, errors.New("--gate has no effect: none of these experiments declares a Gate")
	}
	if at, err := shapes.ParseNumber(l.gate); err == nil {
		if at <= 0 {
			return nil, fmt.Errorf("--gate %s: a threshold must be positive", l.gate)
		}
		return &results.Gate{At: at}, nil
	}
	r, err := results.Load(l.gate)
	if err != nil {
		return nil, fmt.Errorf("--gate needs a number or a calibration's record: %w", err)
	}
	if err := l.checkOrigin(r); err != nil {
		return nil, err
	}
	kind := "gate"
	if l.stepped {
		kind = "stepped gate"
	}
	for _, c := range r.Calibrations {
		score := c.Recommended
		if l.stepped && c.Single == nil {
			score = c.Stepped
		}
		if score != nil && applies(&score.Gate) {
			return &score.Gate, nil
		}
	}
	return nil, fmt.Errorf("%s recommends no %s for these experiments: see `abbench calibrate`", l.gate, kind)
}

// checkOrigin holds a calibration to the machine and Go release that it is for.
func (l *lab) checkOrigin(r *results.Record) error {
	if here := thisMachine(l.supervisor); !r.Machine.SameCPU(here) {
		if !l.force {
			return fmt.Errorf("%s is for another CPU: %s, and this is %s. Calibrate here, or add --force",
				l.gate, human.Hardware(r.Machine), human.Hardware(here))
		}
		l.note("The gate was calibrated on another CPU: " + human.Hardware(r.Machine) + ".")
	}
	if r.Toolchain.Go != l.Record.Toolchain.Go {
		l.note("The gate was calibrated with another Go release: " + r.Toolchain.Go + ".")
	}
	return nil
}
