package runner

import (
	"errors"
	"fmt"
	"slices"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/shapes"
)

const (
	// warnGateFromOtherCPU is a calibration that --force carried to another machine.
	warnGateFromOtherCPU results.WarningCode = "gate_from_other_cpu"
	// warnGateFromOtherGo is a calibration that another Go release built.
	warnGateFromOtherGo results.WarningCode = "gate_from_other_go"
)

// chosenGate returns the gate that the user asked for, or nil.
func (j *job) chosenGate(parts []discover.Part) (*shapes.Gate, []results.Warning, error) {
	from := j.Gate.From
	switch {
	case from == "" && j.Gate.Stepped:
		return nil, nil, errors.New("--stepped needs --gate RECORD")
	case from == "":
		return nil, nil, nil
	case !someAccept(parts, shapes.Gate{}):
		return nil, nil, errors.New("--gate has no effect: none of these experiments declares a Gate")
	}
	if at, err := shapes.ParseNumber(from); err == nil {
		if at <= 0 {
			return nil, nil, fmt.Errorf("--gate %s: a threshold must be positive", from)
		}
		return &shapes.Gate{At: at}, nil, nil
	}
	r, err := results.Load(j.path(from))
	if err != nil {
		return nil, nil, fmt.Errorf("--gate needs a number or a calibration's record: %w", err)
	}
	warnings, err := j.checkOrigin(*r, parts[0].Experiment)
	if err != nil {
		return nil, nil, err
	}
	gate, err := j.recommendedGate(*r, parts)
	return gate, warnings, err
}

func someAccept(parts []discover.Part, g shapes.Gate) bool {
	return slices.ContainsFunc(parts, func(p discover.Part) bool { return p.Accepts(g) })
}

// recommendedGate returns the first of a record's gates that applies to some part.
func (j *job) recommendedGate(r results.Record, parts []discover.Part) (*shapes.Gate, error) {
	for _, c := range r.Calibrations {
		score := c.Recommended
		// Where there is a Single, the recommended gate is itself the stepped one.
		if j.Gate.Stepped && c.Single == nil {
			score = c.Stepped
		}
		if score != nil && someAccept(parts, score.Gate) {
			return &score.Gate, nil
		}
	}
	kind := "gate"
	if j.Gate.Stepped {
		kind = "stepped gate"
	}
	return nil, fmt.Errorf("%s recommends no %s for these experiments: see `abbench calibrate`", j.Gate.From, kind)
}

// checkOrigin holds a calibration to the machine and the Go release that it is for.
func (j *job) checkOrigin(r results.Record, e *discover.Experiment) ([]results.Warning, error) {
	var warnings []results.Warning
	here := j.machine()
	if !r.Machine.SameCPU(here) {
		if !j.Gate.Force {
			return nil, fmt.Errorf("%s is for another CPU: %s, and this is %s. Calibrate here, or add --force",
				j.Gate.From, human.Hardware(r.Machine), human.Hardware(here))
		}
		text := "The gate was calibrated on another CPU: " + human.Hardware(r.Machine) + "."
		warnings = append(warnings, results.Warning{Code: warnGateFromOtherCPU, Text: text})
	}
	toolchain, err := e.Binary.Toolchain()
	if err != nil {
		return nil, err
	}
	if r.Toolchain.Go != toolchain.Go {
		text := "The gate was calibrated with another Go release: " + r.Toolchain.Go + "."
		warnings = append(warnings, results.Warning{Code: warnGateFromOtherGo, Text: text})
	}
	return warnings, nil
}
