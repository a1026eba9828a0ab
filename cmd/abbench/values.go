package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/abbench/abbench/shapes"
)

// A typed is a flag that keeps the text that it was parsed from.
type typed[T any] struct {
	value T
	text  string
	kind  string
	parse func(string) (T, error)
}

// define adds the flag to a set. An empty preset leaves it unset.
func (t *typed[T]) define(flags *pflag.FlagSet, name, kind, preset string, parse func(string) (T, error), usage string) {
	t.kind, t.parse = kind, parse
	if preset != "" {
		if err := t.Set(preset); err != nil {
			panic(err)
		}
	}
	flags.Var(t, name, usage)
}

func (t *typed[T]) Set(text string) (err error) {
	t.text = text
	t.value, err = t.parse(text)
	return err
}

func (t *typed[T]) String() string { return t.text }
func (t *typed[T]) Type() string   { return t.kind }
func (t *typed[T]) isSet() bool    { return t.text != "" }

// parsePercent reads "5" or "5%" as 0.05.
func parsePercent(text string) (float64, error) {
	number, signed := strings.CutSuffix(strings.TrimSpace(text), "%")
	x, err := shapes.ParseNumber(number)
	switch {
	case err != nil || x < 0 || strings.Contains(number, "%"):
		return 0, errors.New("write a percentage, like 5% or 0.5%")
	case !signed && x > 0 && x < 1:
		return 0, fmt.Errorf("it could mean %s%% or %s%%: add the percent sign", number, shapes.FormatNumber(shapes.Round(100*x, 9)))
	}
	return x / 100, nil
}

// percentFrom returns a parser of percentages from least to below 100.
func percentFrom(least float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		x, err := parsePercent(text)
		if err == nil && (x < least/100 || x >= 1) {
			err = fmt.Errorf("it must be from %v%% to below 100%%", least)
		}
		return x, err
	}
}

// integerIn returns a parser of whole numbers in a closed range.
func integerIn(least, most int64) func(string) (int64, error) {
	return func(text string) (int64, error) {
		n, err := shapes.ParseInteger(text)
		if err == nil && (n < least || n > most) {
			err = fmt.Errorf("it must be from %d to %d", least, most)
		}
		return n, err
	}
}

func parseBytes(text string) (int64, error) {
	n, err := shapes.ParseNumber(strings.TrimRight(strings.TrimSpace(text), "bB"))
	if err != nil || n < 1<<20 || n > 1<<60 {
		return 0, errors.New("write a size of at least 1MiB, like 512MiB or 4G")
	}
	return int64(n), nil
}
