package report

import (
	"errors"
	"fmt"
	"go/doc"
	"go/format"
	"go/token"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/abbench/abbench/internal/human"
	"github.com/abbench/abbench/results"
	"github.com/abbench/abbench/shapes"
)

// commentWidth keeps a comment, with its slashes, within 80 columns.
const commentWidth = 77

// writeGo prints a declaration for each gate and tuned value, under a comment
// that tells its next reader where the number came from.
func writeGo(w io.Writer, rec *results.Record) error {
	if len(rec.Calibrations)+len(rec.Tunings) == 0 {
		return errors.New("--format go needs a calibration, and this record has none: make one with abbench calibrate")
	}
	var src goSource
	provenance := "Measured on " + human.Join(", ", human.Machine(rec.Machine), rec.Toolchain.Go) + "."
	if rec.Partial {
		provenance += " " + partialWarning
	}
	for _, c := range rec.Calibrations {
		if c.Recommended == nil {
			src.comment(human.Join(" ", recommendation(c), c.Why), provenance)
			src.WriteString("\n")
			continue
		}
		style := gateStyle{c.GoType, c.Integer}
		experiment := rec.Experiments[c.Experiment].Name
		name := src.gateName(c.Recommended.Gate, experiment)
		evidence := human.Join(" ", provenance, crossingRange(rec, c), plateau(c), c.Why)
		scores := mapped(candidates(c), func(g candidate) string {
			return fmt.Sprintf("The %s gate, %s, has a margin of %s and loses %s.", g.name, human.Rule(g.Gate), human.Percent(g.Margin), losses(g.Loss))
		})
		src.comment(name+" says to "+gateSentence(c.Special, c.Common, c.Recommended.Gate), evidence,
			human.Join(" ", lossNote, strings.Join(scores, " "), confirmation(c)))
		src.gate(name, c.Recommended.Gate, style)
		if c.Stepped != nil {
			stepped := src.identifier(name + " stepped")
			src.comment(fmt.Sprintf("%s is %s with a threshold that follows %s. It loses %s.", stepped, name, c.Stepped.Gate.Size, losses(c.Stepped.Loss)))
			src.gate(stepped, c.Stepped.Gate, style)
		}
	}
	for _, t := range rec.Tunings {
		name := src.identifier(t.Name)
		evidence := []string{provenance, bestValue(t)}
		for _, v := range t.Values {
			if v.Value == t.Best || v.Value == t.Current {
				evidence = append(evidence, fmt.Sprintf("Against the best value for each shape, %d loses %s.", v.Value, losses(v.Loss)))
			}
		}
		src.comment(name+" is tuned on "+rec.Experiments[t.Experiment].Name+".", strings.Join(evidence, " "))
		fmt.Fprintf(&src, "const %s = %d\n\n", name, t.Best)
	}
	return src.writeTo(w)
}

func losses(l results.Loss) string {
	return human.Percent(l.Worst) + " at worst and " + human.Percent(l.Mean) + " on average"
}

func crossingRange(rec *results.Record, c results.Calibration) string {
	var at []float64
	for _, x := range rec.Crossovers {
		if x.Experiment == c.Experiment && x.Axis == c.Axis {
			at = append(at, x.At)
		}
	}
	if len(at) == 0 {
		return "No crossing was found."
	}
	return fmt.Sprintf("The paths cross at %s (%s).", human.Between(slices.Min(at), slices.Max(at)), human.Plural(len(at), "crossing"))
}

// goSource gathers declarations with distinct names.
type goSource struct {
	strings.Builder
	names []string
}

// identifier returns an unused, unexported name made of the words in text.
func (s *goSource) identifier(text string) string {
	base := camelCase(text)
	name := base
	for n := 2; slices.Contains(s.names, name); n++ {
		name = fmt.Sprint(base, n)
	}
	s.names = append(s.names, name)
	return name
}

func (s *goSource) gateName(g shapes.Gate, experiment string) string {
	if g.Name != "" {
		experiment = g.Name
	}
	return s.identifier(strings.TrimSuffix(experiment, "Gate") + " gate")
}

func camelCase(text string) string {
	var name string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		if name == "" {
			letters[0] = unicode.ToLower(letters[0])
		} else {
			letters[0] = unicode.ToUpper(letters[0])
		}
		name += string(letters)
	}
	if !token.IsIdentifier(name) || doc.IsPredeclared(name) || name == "init" || name == "main" {
		return camelCase("tuned " + name)
	}
	return name
}

func (s *goSource) comment(paragraphs ...string) {
	for i, text := range paragraphs {
		if i > 0 {
			s.WriteString("//\n")
		}
		// At the start of a line, these letters would be a build constraint.
		for _, line := range wrapped(strings.ReplaceAll(text, "+build", "+ build"), commentWidth) {
			s.WriteString("// " + line + "\n")
		}
	}
}

// A gateStyle is how the code under test holds its gate.
type gateStyle struct {
	goType  string
	integer bool
}

// threshold rounds up on a whole-numbered axis, which keeps both x < at and
// x >= at as they were.
func (g gateStyle) threshold(at float64) string {
	if g.integer {
		at = math.Ceil(at)
	}
	return shapes.FormatNumber(at)
}

// stepType returns the type of a step beside goType, if that is a type's name.
func (g gateStyle) stepType() (string, bool) {
	pkg, name, qualified := strings.Cut(g.goType, ".")
	if !qualified {
		return "Step", token.IsIdentifier(pkg)
	}
	return pkg + ".Step", token.IsIdentifier(pkg) && token.IsIdentifier(name)
}

func (s *goSource) gate(name string, g shapes.Gate, style gateStyle) {
	size := func(step shapes.Step) string { return shapes.FormatNumber(math.Ceil(step.From)) }
	// The type can only say "below", and reads a zero ratio as its default.
	hasZero := g.At <= 0 || slices.ContainsFunc(g.Steps, func(step shapes.Step) bool { return step.At <= 0 })
	if stepType, ok := style.stepType(); ok && !g.Above && !hasZero {
		fmt.Fprintf(s, "var %s = %s{Ratio: %s", name, style.goType, style.threshold(g.At))
		if len(g.Steps) > 0 {
			fmt.Fprintf(s, ", Steps: []%s{\n", stepType)
			for _, step := range g.Steps {
				fmt.Fprintf(s, "{Values: %s, Ratio: %s},\n", size(step), style.threshold(step.At))
			}
			s.WriteString("}")
		}
		s.WriteString("}\n\n")
		return
	}
	if len(g.Steps) == 0 {
		fmt.Fprintf(s, "const %s = %s\n\n", name, style.threshold(g.At))
		return
	}
	parameter := camelCase(g.Size)
	parameterType, resultType := "int", "float64"
	if slices.ContainsFunc(g.Steps, func(step shapes.Step) bool { return step.From != math.Trunc(step.From) }) {
		parameterType = "float64"
		size = func(step shapes.Step) string { return shapes.FormatNumber(step.From) }
	}
	if style.integer {
		resultType = "int"
	}
	fmt.Fprintf(s, "func %s(%s %s) %s {\nswitch {\n", name, parameter, parameterType, resultType)
	for _, step := range slices.Backward(g.Steps) {
		fmt.Fprintf(s, "case %s >= %s:\nreturn %s\n", parameter, size(step), style.threshold(step.At))
	}
	fmt.Fprintf(s, "}\nreturn %s\n}\n\n", style.threshold(g.At))
}

func (s *goSource) writeTo(w io.Writer) error {
	// Formatted as a whole file, so that the result is what gofmt would leave in one.
	const header = "package p\n\n"
	formatted, err := format.Source([]byte(header + s.String()))
	if err != nil {
		return fmt.Errorf("the record's gate cannot be written as Go: %w", err)
	}
	_, err = w.Write(formatted[len(header):])
	return err
}
