// Package matrixfile reads a choice of cells from a TOML file or from flags.
// Values stay as they were typed: only an experiment knows its axes' kinds.
package matrixfile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/shapes"
)

// A File chooses cells. Each field may be empty.
type File struct {
	// Matrix names the matrix to start from, and Experiments those to keep.
	Matrix      string
	Experiments []string
	Budget      time.Duration
	// Cells replace the matrix's cells. Each is a grid of its own.
	Cells [][]shapes.Axis
	// Axes replace the values of those axes in every cell.
	Axes []shapes.Axis
}

// A value is whatever TOML allows; which of those suits depends on the key.
type value = any

var keys = []string{"matrix", "experiments", "budget", "axes", "cells"}

// Read reads a matrix file.
func Read(path string) (File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	f, err := parse(data)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func parse(data []byte) (f File, err error) {
	// Editors add byte-order marks, which TOML does not allow.
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return f, err
	}
	var doc map[string]value
	if err := toml.Unmarshal(data, &doc); err != nil {
		return f, locate(err, data)
	}
	if len(doc) == 0 {
		return f, errors.New("the file is empty: it needs one of " + strings.Join(keys, ", "))
	}
	for _, key := range slices.Sorted(maps.Keys(doc)) {
		if !slices.Contains(keys, key) {
			return f, suggest.Unknown("key", key, keys)
		}
		if err := f.set(key, doc[key]); err != nil {
			return f, fmt.Errorf("%s: %w", key, err)
		}
	}
	return f, nil
}

// bareSuffix matches a number with a unit that lacks its quotes, such as 1k.
var bareSuffix = regexp.MustCompile(`[=\[,]\s*[\d._]+(%|/|[a-zA-Z])`)

// locate adds the line to a syntax error.
func locate(err error, data []byte) error {
	var syntax *toml.DecodeError
	if !errors.As(err, &syntax) {
		return err
	}
	row, _ := syntax.Position()
	line := bytes.TrimSpace(bytes.Split(data, []byte("\n"))[row-1])
	err = fmt.Errorf("line %d, %q: %w", row, line, err)
	if bareSuffix.Match(line) {
		return fmt.Errorf(`%w. In TOML, a value such as "1k" or "60s" needs quotes`, err)
	}
	return err
}

func (f *File) set(key string, v value) (err error) {
	switch key {
	case "matrix":
		f.Matrix, err = text(v)
	case "experiments":
		f.Experiments, err = texts(v)
	case "budget":
		f.Budget, err = duration(v)
	case "axes":
		f.Axes, err = axes(v)
	case "cells":
		for _, table := range list(v) {
			cell, err := axes(table)
			if err != nil {
				return err
			}
			f.Cells = append(f.Cells, cell)
		}
	}
	return err
}

func list(v value) []value {
	if several, ok := v.([]value); ok {
		return several
	}
	return []value{v}
}

func text(v value) (string, error) {
	switch v := v.(type) {
	case string, bool, int64:
		return fmt.Sprint(v), nil
	case float64:
		return shapes.FormatNumber(v), nil
	}
	return "", fmt.Errorf("%v is not a number or a string", v)
}

func duration(v value) (time.Duration, error) {
	typed, err := text(v)
	if err != nil {
		return 0, err
	}
	return ParseDuration(typed)
}

func texts(v value) (all []string, err error) {
	for _, item := range list(v) {
		t, err := text(item)
		if err != nil {
			return nil, err
		}
		all = append(all, t)
	}
	return all, nil
}

func axes(v value) (all []shapes.Axis, err error) {
	table, ok := v.(map[string]value)
	if !ok {
		return nil, fmt.Errorf("%v is not a table of axes, such as rows = [100, 200]", v)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		values, err := texts(table[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, shapes.Of(name, values...))
	}
	return all, nil
}

// groupOfThree matches what follows the comma in "1,000".
var groupOfThree = regexp.MustCompile(`^\s*0\d\d\s*$`)

// SetAxis applies a flag such as "rows=1k,8192", in place of that axis's values.
func (f *File) SetAxis(flag string) error {
	name, values, ok := strings.Cut(flag, "=")
	if !ok {
		return fmt.Errorf("--axis %q: write it as NAME=VALUE,VALUE", flag)
	}
	a := shapes.Of(strings.TrimSpace(name), strings.FieldsFunc(values, func(r rune) bool { return r == ',' })...)
	if len(a.Values) > 1 && slices.ContainsFunc(a.Values[1:], groupOfThree.MatchString) {
		return fmt.Errorf("--axis %q: a comma separates values, so write 1000 or 1_000 rather than 1,000", flag)
	}
	f.Axes = append(slices.DeleteFunc(f.Axes, func(b shapes.Axis) bool { return b.Name == a.Name }), a)
	return nil
}

// ParseDuration reads a time such as 90s or 1m30s. A bare number is seconds.
func ParseDuration(typed string) (time.Duration, error) {
	clean := strings.Replace(strings.ToLower(strings.ReplaceAll(typed, " ", "")), "min", "m", 1)
	if _, err := strconv.ParseFloat(clean, 64); err == nil {
		clean += "s"
	}
	d, err := time.ParseDuration(clean)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a length of time: write it like 30s, 2m or 1m30s", typed)
	}
	return d, nil
}
