package human

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/results/analysis"
	"github.com/abbench/abbench/shapes"
)

// These invisible characters are part of ordinary words in Persian and Indic scripts.
const (
	nonJoiner = '\u200c'
	joiner    = '\u200d'
)

// Text makes a user's text safe to show on one line. Whatever could move a
// cursor, recolour a terminal or reorder its neighbours is spelled as a Go
// escape. Markup is left to the format that gives it a meaning.
func Text(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) || r == nonJoiner || r == joiner {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Clip shortens s to at most n characters. It keeps both ends, because names
// tend to share their beginnings.
func Clip(s string, n int) string {
	runes := []rune(s)
	if len(runes) <= n {
		return s
	}
	return string(runes[:n/2]) + "…" + string(runes[len(runes)-(n-1)/2:])
}

// Value spells a param's value, with round numbers in short form.
func Value(p shapes.Param) string {
	// Beyond 2^53 a float64 no longer tells neighbouring integers apart.
	if x, ok := p.Number(); ok && math.Abs(x) < 1<<53 {
		return Exact(x)
	}
	if p.Value == "" {
		return `""`
	}
	return p.Value
}

// Setting spells params as "rows=8Ki, arm=String".
func Setting(c shapes.Cell) string {
	parts := make([]string, len(c))
	for i, p := range c {
		parts[i] = p.Axis + "=" + Value(p)
	}
	return strings.Join(parts, ", ")
}

// Between spells a measured range: "0.6 to 0.64", or one number if it is empty.
func Between(low, high float64) string {
	if Approx(low) == Approx(high) {
		return Approx(low)
	}
	return Approx(low) + " to " + Approx(high)
}

// Axis names an axis by its meaning where the gate, which may be nil, gives it
// one: "rows/values" for "ratio".
func Axis(axis string, g *shapes.Gate) string {
	if g != nil && g.Axis == axis && g.Product != "" && g.Size != "" {
		return g.Product + "/" + g.Size
	}
	return axis
}

// Rule spells when a gate takes the special path: "rows/values < 0.4", or with
// a step, "rows/values < 0.4 (values under 1M) or < 0.2 (values 1M and up)".
func Rule(g shapes.Gate) string {
	sign := "<"
	if g.Above {
		sign = "≥"
	}
	rule := fmt.Sprintf("%s %s %s", Axis(g.Axis, &g), sign, Exact(g.At))
	if len(g.Steps) == 0 {
		return rule
	}
	rule += fmt.Sprintf(" (%s under %s)", g.Size, Exact(g.Steps[0].From))
	for i, s := range g.Steps {
		if i+1 < len(g.Steps) {
			rule += fmt.Sprintf(", %s %s (%s %s to %s)", sign, Exact(s.At), g.Size, Exact(s.From), Exact(g.Steps[i+1].From))
		} else {
			rule += fmt.Sprintf(" or %s %s (%s %s and up)", sign, Exact(s.At), g.Size, Exact(s.From))
		}
	}
	return rule
}

// Machine names a CPU and its platform.
func Machine(m results.Machine) string {
	cpu := m.CPU
	if cpu == "" {
		cpu = "an unknown CPU"
	}
	return fmt.Sprintf("%s, %s/%s", cpu, m.OS, m.Arch)
}

// Hardware is [Machine] with the caches, which a calibration also depends on.
func Hardware(m results.Machine) string {
	return fmt.Sprintf("%s, caches %s/%s/%s", Machine(m), Bytes(float64(m.L1D)), Bytes(float64(m.L2)), Bytes(float64(m.L3)))
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	var kept []string
	for _, p := range parts {
		if p != "" {
			kept = append(kept, p)
		}
	}
	return strings.Join(kept, separator)
}

// GoReleases names the releases of Go that built a record's workers.
func GoReleases(rec *results.Record) string {
	var releases []string
	for _, s := range rec.Sides {
		if s.Toolchain.Go != "" && !slices.Contains(releases, s.Toolchain.Go) {
			releases = append(releases, s.Toolchain.Go)
		}
	}
	return cmp.Or(strings.Join(releases, " and "), rec.Toolchain.Go)
}

// List joins items as a sentence does: "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// ProcsName is what tables and plots call a cell's Procs.
const ProcsName = analysis.ProcsAxis

// WithProcs names a row that another differs from only in GOMAXPROCS.
func WithProcs(name string, procs int) string {
	return fmt.Sprintf("%s with %s=%d", name, ProcsName, procs)
}
