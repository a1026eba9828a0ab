package report

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
)

// absent stands for the value of a metric on a side that does not report it.
const absent = "none"

// A unit is how one metric is found and spelled.
type unit struct {
	name  string // as in a record
	title string // for people
	spell func(float64) string
	of    func(results.Comparison) results.Metric
}

var (
	allocBytesUnit = unit{results.UnitAllocBytes, results.UnitAllocBytes, human.Bytes, func(c results.Comparison) results.Metric { return c.AllocBytes }}
	allocsUnit     = unit{results.UnitAllocs, results.UnitAllocs, spellAllocs, func(c results.Comparison) results.Metric { return c.Allocs }}
	peakUnit       = unit{results.UnitPeakBytes, "peak memory", human.Bytes, func(c results.Comparison) results.Metric { return c.PeakBytes }}
)

// spellAllocs keeps one decimal. Anything finer is the runtime's own allocations.
func spellAllocs(n float64) string { return human.Count(math.Round(n*10) / 10) }

func reportedUnit(name string) unit {
	u := unit{name, name, human.Count, func(c results.Comparison) results.Metric { return c.Metrics[name] }}
	if name == results.UnitThroughput {
		u.spell = human.Approx // 1,200 and not 1.2k
	}
	return u
}

// unitsNamed returns bytes and allocations, the other named units in order, and last
// peak memory.
func unitsNamed(names []string) []unit {
	units := []unit{allocBytesUnit, allocsUnit}
	for _, name := range slices.Sorted(slices.Values(distinct(names))) {
		if name != allocBytesUnit.name && name != allocsUnit.name && name != peakUnit.name {
			units = append(units, reportedUnit(name))
		}
	}
	return append(units, peakUnit)
}

func reportedNames(r row) []string { return slices.Collect(maps.Keys(r.Metrics)) }

func unitsOf(rows []row) []unit { return unitsNamed(slices.Concat(mapped(rows, reportedNames)...)) }

// amount spells a value with its unit: 48 B/op.
func (u unit) amount(x float64) string {
	if u.name == results.UnitAllocBytes {
		return u.spell(x) + "/op"
	}
	return u.spell(x) + " " + u.title
}

// values spells both sides of a metric, with all their digits if a change would not
// show otherwise.
func (u unit) values(m results.Metric) (baseline, variant string) {
	baseline, variant = u.spell(m.Baseline), u.spell(m.Variant)
	switch {
	case m.Verdict == "":
		return "", ""
	case m.Verdict == results.Added:
		return absent, variant
	case m.Verdict == results.Removed:
		return baseline, absent
	case baseline == variant && changed(m):
		return human.Full(m.Baseline), human.Full(m.Variant)
	}
	return baseline, variant
}

func changed(m results.Metric) bool { return m.Verdict == results.Higher || m.Verdict == results.Lower }

// both spells a metric in one entry. A bare value or "≈" means that it is the same.
func (u unit) both(m results.Metric) string {
	baseline, variant := u.values(m)
	switch {
	case m.Verdict == results.Unsure:
		return strings.Join(distinct([]string{baseline, variant}), " → ") + " (unsure)"
	case baseline == variant:
		return variant
	case m.Verdict == results.Same:
		return baseline + " ≈ " + variant
	}
	return baseline + " → " + variant
}

// relative reports whether a metric's change makes sense as a percentage.
func relative(m results.Metric) bool { return m.Baseline > 0 && m.Variant > 0 }

// change spells a metric's change in percent or, from or to zero, in its own unit.
func (u unit) change(m results.Metric) string {
	switch {
	case m.Verdict == results.Added || m.Verdict == results.Removed:
		return ""
	case relative(m):
		return human.Change(m.Variant / m.Baseline)
	}
	return u.signed(m.Variant - m.Baseline)
}

// interval spells the bounds of [unit.change].
func (u unit) interval(m results.Metric) string {
	d := m.Difference
	switch {
	case m.Verdict == results.Added || m.Verdict == results.Removed:
		return ""
	case d == nil:
		return noInterval
	case d.Low == d.High:
		return "exact"
	case relative(m):
		return human.Interval(m.Variant/m.Baseline, 1+d.Low/m.Baseline, 1+d.High/m.Baseline)
	}
	return "[" + u.signed(d.Low) + ", " + u.signed(d.High) + "]"
}

func (u unit) signed(difference float64) string {
	if difference > 0 {
		return "+" + u.spell(difference)
	}
	return u.spell(difference)
}
