package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/runner/suite"
	"github.com/abbench/abbench/shapes"
	"github.com/abbench/abbench/internal/matrixfile"
	"github.com/abbench/abbench/variants"
)

// experiments returns those of the packages that were named, or the built-in ones.
func (l *lab) experiments() ([]*suite.Experiment, error) {
	if len(l.args) > 0 {
		t, err := l.toolchain()
		if err != nil {
			return nil, err
		}
		return suite.InPackages(l.cmd.Context(), l.supervisor, t, l.args, l.announce)
	}
	switch flags := l.buildFlags(l.cmd); {
	case len(flags) > 0:
		return nil, fmt.Errorf("the built-in experiments are already compiled, so %s needs a package: name yours, or ./variants in abbench's source", flags[0])
	case l.matrix == variants.Peers:
		return nil, fmt.Errorf("the matrix %[1]s is in abbench's source: there, run `abbench run ./variants --matrix %[1]s`", variants.Peers)
	}
	return suite.InSelf(l.cmd.Context(), l.supervisor, builtIns)
}

// selection reads --matrix, --axis, --filter and --budget.
func (o *options) selection() (s suite.Selection, err error) {
	s.Matrix, s.Filter = o.matrix, o.filter.value
	if isFile(o.matrix) {
		if s.File, err = matrixfile.Read(o.matrix); err != nil {
			return s, err
		}
	}
	for _, axis := range o.axes {
		if err := s.SetAxis(axis); err != nil {
			return s, err
		}
	}
	if o.budget.isSet() {
		s.Budget = o.budget.value
	}
	return s, nil
}

// isFile tells a path from a name. A bare word is a name even if a file has it,
// so that a stray file called "quick" changes nothing.
func isFile(text string) bool {
	if strings.ContainsRune(filepath.ToSlash(text), '/') || strings.EqualFold(filepath.Ext(text), ".toml") {
		return true
	}
	_, err := os.Stat(text)
	return err == nil && filepath.Ext(text) != ""
}

// choose returns the cells that the user asked for, and how to measure them. The
// matrix is the preferred one if none was named and some experiment has that.
func (l *lab) choose(preferred string) (parts []suite.Part, with suite.Settings, err error) {
	selection, err := l.selection()
	if err != nil {
		return nil, with, err
	}
	all, err := l.experiments()
	if err != nil {
		return nil, with, err
	}
	has := func(e *suite.Experiment) bool { _, ok := e.Matrix(preferred); return ok }
	if selection.Matrix == "" && slices.ContainsFunc(all, has) {
		selection.Matrix = preferred
	}
	parts, budget, err := selection.Choose(all)
	if err != nil {
		return nil, with, err
	}
	if l.Record.Matrix = selection.Matrix; isFile(l.matrix) {
		l.Record.Matrix = l.matrix
	}
	if l.Record.Toolchain, err = parts[0].Binary.Toolchain(); err != nil {
		return nil, with, err
	}
	with = suite.Settings{Procs: int(l.procs.value), Along: l.along}
	if with.Gate, err = l.chosenGate(parts); err != nil {
		return nil, with, err
	}
	var cells []shapes.Cell
	for _, p := range parts {
		cells = append(cells, p.Cells...)
	}
	switch l.Record.Kind {
	case "": // a check, which has no budget
		return parts, with, nil
	case results.KindCalibrate:
		// It measures more points than the matrix lists.
		budget = cmp.Or(budget, time.Duration(len(parts))*30*time.Second)
	}
	return parts, with, errors.Join(l.checkAlong(cells), l.allow(len(cells), selection.Budget, budget))
}

func (o *options) checkAlong(cells []shapes.Cell) error {
	var numeric []string
	for _, a := range shapes.Domain(nil, []shapes.Matrix{{Cells: cells}}) {
		if a.Numeric() {
			numeric = append(numeric, a.Name)
		}
	}
	if o.along != "" && !slices.Contains(numeric, o.along) {
		return shapes.Unknown("numeric axis", o.along, numeric)
	}
	return nil
}
