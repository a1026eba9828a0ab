package analysis

import (
	"errors"
	"fmt"
	"slices"

	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// GateNames returns the experiments for which a record has calibrated a gate.
func GateNames(r *results.Record) []string {
	var names []string
	for _, c := range r.Calibrations {
		names = append(names, r.Experiments[c.Experiment].Name)
	}
	return names
}

// Share picks, for one experiment, the threshold whose worst loss over the machines of
// one or more records is least. An error about one record is a [RecordError].
func Share(records []*results.Record, experiment string) (results.SharedGate, error) {
	var first results.Calibration
	var all gateCurves
	var machines []gateCurves
	for i, r := range records {
		at := slices.Index(GateNames(r), experiment)
		if at < 0 {
			return results.SharedGate{}, &RecordError{i, suggest.Unknown("calibration", experiment, GateNames(r))}
		}
		cal := r.Calibrations[at]
		sweep := sweepOf(cal)
		own := gateCurves{series: sweep.Series(*r), axis: sweep.Axis}
		if i == 0 {
			first = cal
			all.axis = own.axis
		}
		if len(own.series) == 0 {
			return results.SharedGate{}, &RecordError{i, errors.New("its calibration has no curves")}
		}
		if cal.Axis != first.Axis || cal.Common != first.Common || cal.Special != first.Special {
			return results.SharedGate{}, &RecordError{i, fmt.Errorf("it sets %s against %s along %s, and the first record %s against %s along %s",
				cal.Common, cal.Special, cal.Axis, first.Common, first.Special, first.Axis)}
		}
		machines = append(machines, own)
		all.series = append(all.series, own.series...)
	}
	var declared *shapes.Gate
	if first.Current != nil {
		declared = &first.Current.Gate
	}
	all.model = modelGate(experiment, declared, all.series)
	best := all.minimax()
	shared := results.SharedGate{Gate: best.Gate, Loss: best.Loss, Integer: first.Integer, GoType: first.GoType, Common: first.Common, Special: first.Special}
	for i, own := range machines {
		own.model = all.model
		shared.Machines = append(shared.Machines, results.MachineCost{
			Machine: records[i].Machine, Go: records[i].Toolchain.Go, Own: *own.minimax(), Shared: *own.score(shared.Gate),
		})
	}
	return shared, nil
}

// sweepOf returns the sweep from which a calibration was made.
func sweepOf(c results.Calibration) Sweep {
	axis := shapes.Axis{Name: c.Axis, Kind: shapes.Fraction}
	if c.Integer {
		axis.Kind = shapes.Integer
	}
	return Sweep{Experiment: c.Experiment, Axis: axis, Common: c.Common, Special: c.Special}
}

func (c gateCurves) minimax() *results.Score {
	return c.score(c.gateAt(c.grid().minimax(c.candidates()).Gate.At))
}

// A RecordError is a fault in the record at Index.
type RecordError struct {
	Index int
	error
}
