package ab

import (
	"fmt"
	"math/big"
	"reflect"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// diff describes how two outputs differ, or returns "".
func (e Experiment[In, Out]) diff(baseline, variant Out) string {
	switch {
	case e.Diff != nil:
		return e.Diff(baseline, variant)
	case e.Equal == nil:
		if kind := reflect.ValueOf(baseline).Kind(); kind == reflect.Func || kind == reflect.Chan {
			return "a function or channel cannot be compared: return what it yields, or give the experiment an Equal"
		}
		return defaultDiff("out", baseline, variant)
	case e.Equal(baseline, variant):
		return ""
	}
	return strings.TrimSpace("Equal returns false. " + defaultDiff("out", baseline, variant))
}

// defaultDiff describes how two values differ, under the given name, or returns "".
func defaultDiff[T any](name string, baseline, variant T) string {
	// cmp needs about a microsecond for each element, so it only sees mismatches.
	if fingerprint(baseline) == fingerprint(variant) {
		return ""
	}
	first := firstDifference{name: name}
	cmp.Equal(baseline, variant, cmp.Reporter(&first),
		cmp.Exporter(func(reflect.Type) bool { return true }), cmpopts.EquateNaNs(), cmpopts.EquateEmpty(),
		cmp.FilterPath(func(p cmp.Path) bool { t := p.Last().Type(); return t != nil && t.Kind() == reflect.Func }, cmp.Ignore()),
		cmp.Comparer(func(a, b *big.Float) bool { return a == b || a != nil && b != nil && a.Cmp(b) == 0 }))
	if first.count > 1 {
		return fmt.Sprintf("%s (and %d more)", first.text, first.count-1)
	}
	return first.text
}

// firstDifference is a cmp.Reporter that keeps a diff to one line.
type firstDifference struct {
	name  string
	path  cmp.Path
	text  string
	count int
}

func (d *firstDifference) PushStep(s cmp.PathStep) { d.path = append(d.path, s) }
func (d *firstDifference) PopStep()                { d.path = d.path[:len(d.path)-1] }

func (d *firstDifference) Report(r cmp.Result) {
	if r.Equal() {
		return
	}
	d.count++
	if d.count > 1 {
		return
	}
	where := d.name
	for _, step := range d.path {
		switch step := step.(type) {
		case cmp.SliceIndex:
			inBaseline, inVariant := step.SplitKeys()
			where += fmt.Sprintf("[%d]", max(inBaseline, inVariant))
		case cmp.StructField, cmp.MapIndex:
			where += step.String()
		}
	}
	baseline, variant := d.path.Last().Values()
	if baseline.Kind() == reflect.String && variant.Kind() == reflect.String {
		var from int
		baseline, variant, from = fromFirstDifference(baseline.String(), variant.String())
		if from > 0 {
			where += fmt.Sprintf("[%d:]", from)
		}
	}
	d.text = fmt.Sprintf("%s is %s against %s", where, brief(baseline), brief(variant))
}

const briefLength = 60

// fromFirstDifference drops a long common prefix, which would fill the diff.
func fromFirstDifference(a, b string) (restA, restB reflect.Value, from int) {
	for from < min(len(a), len(b)) && a[from] == b[from] {
		from++
	}
	if from < briefLength/2 {
		from = 0
	}
	return reflect.ValueOf(a[from:]), reflect.ValueOf(b[from:]), from
}

func brief(v reflect.Value) string {
	if !v.IsValid() {
		return "nothing"
	}
	verb := "%+v"
	if v.Kind() == reflect.String {
		verb = "%q"
	}
	text := []rune(fmt.Sprintf(verb, v))
	if len(text) > briefLength {
		return string(text[:briefLength]) + "..."
	}
	return string(text)
}

// A span is memory that an output refers to directly.
type span struct{ start, end uintptr }

// shareMemory reports whether two outputs are, or hold, the same buffer. It
// looks through the outermost pointer only: what lies behind further pointers is
// commonly shared and constant, as a time's location is.
func shareMemory[T any](a, b T) bool {
	for _, x := range spans(reflect.ValueOf(a), true) {
		for _, y := range spans(reflect.ValueOf(b), true) {
			if x.start < y.end && y.start < x.end {
				return true
			}
		}
	}
	return false
}

func spans(v reflect.Value, outermost bool) []span {
	switch v.Kind() {
	case reflect.Slice:
		if size := uintptr(v.Len()) * v.Type().Elem().Size(); size > 0 {
			return []span{{v.Pointer(), v.Pointer() + size}}
		}
	case reflect.Map:
		if v.Len() > 0 {
			return []span{{v.Pointer(), v.Pointer() + 1}}
		}
	case reflect.Pointer:
		sentinel := v.Type().Implements(reflect.TypeFor[error]())
		if size := v.Type().Elem().Size(); outermost && !v.IsNil() && size > 0 && !sentinel {
			return append(spans(v.Elem(), false), span{v.Pointer(), v.Pointer() + size})
		}
	case reflect.Struct:
		var all []span
		for i := range v.NumField() {
			all = append(all, spans(v.Field(i), false)...)
		}
		return all
	}
	return nil
}
