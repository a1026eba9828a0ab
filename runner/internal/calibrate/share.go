package calibrate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// GateNames returns the experiments for which a record has calibrated a gate.
func GateNames(r *results.Record) (names []string) {
	for _, c := range r.Calibrations {
		names = append(names, r.Experiments[c.Experiment].Name)
	}
	return names
}

// Share picks, for one experiment, the threshold whose worst loss over all the
// records' machines is least. An error about one record is a [RecordError].
func Share(records []*results.Record, experiment string) (results.SharedGate, error) {
	var shared results.SharedGate
	var all curves
	var machines []curves
	for i, r := range records {
		at := slices.Index(GateNames(r), experiment)
		if at < 0 {
			return shared, &RecordError{i, shapes.Unknown("calibration", experiment, GateNames(r))}
		}
		cal := r.Calibrations[at]
		own := curves{series: seriesOf(r, cal.Experiment, cal.Axis, cal.Special), axis: shapes.Axis{Name: cal.Axis, Kind: shapes.Fraction}}
		if cal.Integer {
			own.axis.Kind = shapes.Integer
		}
		if i == 0 {
			shared = results.SharedGate{Integer: cal.Integer, GoType: cal.GoType, Common: cal.Common, Special: cal.Special}
			all.axis = own.axis
		}
		switch {
		case len(own.series) == 0:
			return shared, &RecordError{i, errors.New("its calibration has no curves")}
		case cal.Axis != all.axis.Name || cal.Common != shared.Common || cal.Special != shared.Special:
			return shared, &RecordError{i, fmt.Errorf("it sets %s against %s along %s, and the first record %s against %s along %s",
				cal.Common, cal.Special, cal.Axis, shared.Common, shared.Special, all.axis.Name)}
		}
		machines, all.series = append(machines, own), append(all.series, own.series...)
	}
	var declared *results.Gate
	if current := records[0].Calibrations[slices.Index(GateNames(records[0]), experiment)].Current; current != nil {
		declared = &current.Gate
	}
	all.model = modelGate(experiment, declared, all.series)
	best := all.minimax()
	shared.Gate, shared.Loss = best.Gate, best.Loss
	for i, own := range machines {
		own.model = all.model
		shared.Machines = append(shared.Machines, results.MachineCost{
			Machine: records[i].Machine, Go: records[i].Toolchain.Go, Own: *own.minimax(), Shared: *own.score(shared.Gate),
		})
	}
	return shared, nil
}

func (c curves) minimax() *results.Score {
	return c.score(c.gateAt(c.field().Minimax(c.candidates()).At))
}

// A RecordError is a fault in the record at Index.
type RecordError struct {
	Index int
	error
}
