// Package flagvalue reads the values of flags as people type them. Each error says
// how to write the value.
package flagvalue

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/abbench/abbench/internal/matrixfile"
	"github.com/abbench/abbench/internal/suggest"
	"github.com/abbench/abbench/shapes"
)

const (
	// largestSeed is the largest whole number that every JSON reader keeps, halved to
	// leave room for the seeds that follow it.
	largestSeed = 1 << 52
	// mostCPUs is more than any machine that Go schedules well has.
	mostCPUs = 1024
	// leastMemory is less than any Go program holds.
	leastMemory = 1 << 20
	// mostMemory keeps a size within an int64.
	mostMemory = 1 << 60
)

// Optional turns a parser into one for a field that is nil unless it is set.
func Optional[T any](parse func(string) (T, error)) func(string) (*T, error) {
	return func(text string) (*T, error) {
		value, err := parse(text)
		return &value, err
	}
}

// Percent reads "5" or "5%" as 0.05.
func Percent(text string) (float64, error) {
	number, hasSign := strings.CutSuffix(strings.TrimSpace(text), "%")
	x, err := shapes.ParseNumber(number)
	switch {
	case err != nil || x < 0 || strings.Contains(number, "%"):
		return 0, errors.New("write a percentage, like 5% or 0.5%")
	case !hasSign && x > 0 && x < 1:
		return 0, fmt.Errorf("it could mean %s%% or %s%%: add the percent sign", number, shapes.FormatNumber(shapes.Round(100*x, 9)))
	}
	return x / 100, nil
}

// PercentFrom returns a parser of percentages from least to below 100.
func PercentFrom(least float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		x, err := Percent(text)
		if err == nil && (x < least/100 || x >= 1) {
			return 0, fmt.Errorf("it must be from %v%% to below 100%%", least)
		}
		return x, err
	}
}

// Between returns a parser of whole numbers in a closed range.
func Between[T int | int64 | uint64](least, most T) func(string) (T, error) {
	return func(text string) (T, error) {
		n, err := shapes.ParseInteger(text)
		if err == nil && (n < int64(least) || n > int64(most)) {
			return 0, fmt.Errorf("it must be from %d to %d", least, most)
		}
		return T(n), err
	}
}

// Seed reads a seed.
func Seed(text string) (uint64, error) { return Between[uint64](0, largestSeed)(text) }

// CPUs reads a list such as "1,4", and drops repeats.
func CPUs(text string) ([]int, error) {
	var counts []int
	for item := range strings.SplitSeq(text, ",") {
		n, err := Between(1, mostCPUs)(item)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(counts, n) {
			counts = append(counts, n)
		}
	}
	return counts, nil
}

// Bytes reads a size such as 512MiB or 4G.
func Bytes(text string) (int64, error) {
	n, err := shapes.ParseNumber(strings.TrimRight(strings.TrimSpace(text), "bB"))
	if err != nil || n < leastMemory || n > mostMemory {
		return 0, errors.New("write a size of at least 1MiB, like 512MiB or 4G")
	}
	return int64(n), nil
}

// Duration reads a time such as 90s or 1m30s. A bare number is seconds.
func Duration(text string) (time.Duration, error) { return matrixfile.ParseDuration(text) }

// BenchTime is [Duration], with a reason for refusing a count such as 100x.
func BenchTime(text string) (time.Duration, error) {
	if strings.HasSuffix(strings.TrimSpace(text), "x") {
		return 0, errors.New("every side runs for the same time, not the same count: write a time, like 1s or 200ms")
	}
	return Duration(text)
}

// Bench checks a pattern for benchmarks. An empty one matches them all.
func Bench(text string) (string, error) {
	_, err := regexp.Compile(text)
	return cmp.Or(text, "."), err
}

// Format returns a parser of the name of one of some formats.
func Format(formats []string) func(string) (string, error) {
	return func(text string) (string, error) {
		name := strings.ToLower(strings.TrimSpace(text))
		if name == "md" {
			name = "markdown"
		}
		if !slices.Contains(formats, name) {
			return "", suggest.Unknown("format", text, formats)
		}
		return name, nil
	}
}
