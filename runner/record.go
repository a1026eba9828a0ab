package runner

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/internal/compile"
	"github.com/abbench/abbench/runner/internal/discover"
	"github.com/abbench/abbench/runner/internal/measure"
)

// Version returns the version of abbench that this program was built with.
func Version() string {
	module := path.Dir(reflect.TypeFor[Config]().PkgPath())
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}

// newRecord returns a record of everything but the measurements. It is called once
// the workers are built. Binary is one of the last side's, or nil if there is none.
func (j *job) newRecord(kind results.Kind, binary *compile.Binary) (results.Record, error) {
	r := results.Record{
		Format: results.Format, Kind: kind, Version: Version(), Command: j.command(),
		Started: j.started.UTC().Truncate(time.Second), Seed: j.seed, Matrix: j.matrixInUse,
		Precision: cmp.Or(j.Precision, DefaultPrecision), Machine: j.machine(),
	}
	if j.builder != nil {
		r.Warnings = j.builder.Warnings()
	}
	if len(j.Revisions)+len(j.Sides) > 0 {
		r.Sides = j.builder.Describe()
		first, last := r.Sides[0], r.Sides[len(r.Sides)-1]
		if len(r.Sides) > 1 && first.Revision != nil && last.Revision != nil {
			r.Revisions = &results.Revisions{Base: *first.Revision, Head: *last.Revision}
		}
		r.Toolchain = results.Toolchain{Go: last.Toolchain.Go, Settings: maps.Clone(last.Toolchain.Settings)}
		return r, nil
	}
	if binary == nil {
		return r, nil
	}
	toolchain, err := binary.Toolchain()
	r.Toolchain = results.Toolchain{Go: toolchain.Go, Settings: maps.Clone(toolchain.Settings)}
	return r, err
}

// binaryOf returns a program that some cell runs, or nil.
func binaryOf(cells []discover.Cell) *compile.Binary {
	for _, c := range cells {
		if len(c.Runs) > 0 {
			return c.Runs[0].Experiment.Binary
		}
		if len(c.Benchmarks) > 0 {
			return c.Benchmarks[0].Program.Binary
		}
	}
	return nil
}

func (j *job) machine() results.Machine {
	cpu := cpuid.CPU
	name := cmp.Or(strings.TrimSpace(cpu.BrandName), cpu.VendorString, "unknown CPU")
	// A hypervisor may give every generation the same name.
	if !strings.ContainsAny(name, "0123456789") {
		name += fmt.Sprintf(" (family %d, model %d)", cpu.Family, cpu.Model)
	}
	return results.Machine{
		CPU: name, OS: runtime.GOOS, Arch: runtime.GOARCH, CPUs: j.supervisor.CPUs(), Pinned: j.supervisor.Pinned(),
		L1D: max(0, cpu.Cache.L1D), L2: max(0, cpu.Cache.L2), L3: max(0, cpu.Cache.L3),
	}
}

func cellsOf(measured measure.Result) []results.Cell {
	var cells []results.Cell
	for _, row := range measured.Rows {
		cells = append(cells, row.Cell)
	}
	return cells
}

// withWarnings returns all the warnings, each once.
func withWarnings(lists ...[]results.Warning) []results.Warning {
	var all []results.Warning
	for _, w := range slices.Concat(lists...) {
		if !slices.Contains(all, w) {
			all = append(all, w)
		}
	}
	return all
}

// finish makes an analysed record fit to publish. Stopped is what ended the measuring
// early, if anything did: the record is then partial, and is kept only if it has a replicate.
func (j *job) finish(r results.Record, stopped error) (Result, error) {
	hasReplicate := slices.ContainsFunc(r.Cells, func(c results.Cell) bool { return len(c.Replicates) > 0 })
	if stopped != nil && !hasReplicate {
		return Result{}, stopped
	}
	r.Partial = stopped != nil
	j.redact(&r)
	return Result{Record: &r}, errors.Join(stopped, failures(r))
}

// failures returns an error if a record lacks some of what was asked for.
func failures(r results.Record) error {
	var failed int
	for _, c := range r.Cells {
		if c.Failure != "" {
			failed++
		}
	}
	switch {
	case len(r.Cells) == 0:
		return errors.New("no benchmark has a partner to be compared with")
	case failed > 0:
		return fmt.Errorf("%s of %d failed", human.Plural(failed, "cell"), len(r.Cells))
	}
	return nil
}
