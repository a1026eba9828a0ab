package discover

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abbench/abbench/shapes"
)

var (
	// quantity is a number, perhaps with a unit of size, that ends a word.
	quantity = regexp.MustCompile(`(\d+(?:\.\d+)?(?:e\+?\d+)?)(?:([kKMG])(i?[bB]?)|B)?`)
	// label is the word before a number.
	label = regexp.MustCompile(`(\pL+)[-_=:]?$`)
)

// benchmarkPrefix starts the name of every Go benchmark.
const benchmarkPrefix = "Benchmark"

// isBenchmarkName applies the go command's rule, by which "Benchmarking" is none.
func isBenchmarkName(function string) bool {
	rest, ok := strings.CutPrefix(function, benchmarkPrefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next)
}

// rowName returns a benchmark's name as a table shows it.
func rowName(benchmark string) string {
	name := strings.TrimPrefix(benchmark, benchmarkPrefix)
	if name != "" && name[0] != '/' {
		return name
	}
	return benchmark
}

// topLevel returns the first level of a name, which names the function.
func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

// fields splits a name below its first level, at slashes and commas.
func fields(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == ',' })[1:]
}

// A fieldForm is one field of a name, with "#" in place of each number.
type fieldForm struct {
	place    int
	template string
}

func formOf(place int, field string) fieldForm {
	if strings.HasPrefix(field, "#") {
		return fieldForm{place, field} // package testing's number for a repeated name
	}
	return fieldForm{place, quantity.ReplaceAllString(field, "#")}
}

// readParams finds the axes in the names of one benchmark's leaves. A number is
// an axis if it has a key, or if it varies within the same surrounding text. The
// rest of a name becomes text params, which keep different curves apart.
func readParams(names []string) []shapes.Cell {
	spellings := map[fieldForm]map[string]bool{}
	templates := map[int]int{} // by place
	decimal := false
	for _, name := range names {
		for place, field := range fields(name) {
			form := formOf(place, field)
			if spellings[form] == nil {
				spellings[form] = map[string]bool{}
				templates[place]++
			}
			spellings[form][field] = true
			// 1K is 1000 among round numbers, and 1024 otherwise.
			for _, m := range quantity.FindAllStringSubmatch(field, -1) {
				decimal = decimal || strings.HasSuffix(m[1], "0")
			}
		}
	}
	cells := make([]shapes.Cell, len(names))
	for i, name := range names {
		cell := shapes.Cell{}
		for place, field := range fields(name) {
			form := formOf(place, field)
			key, value, keyed := strings.Cut(field, "=")
			if !keyed {
				key = "name"
				value = field
			}
			if len(spellings[form]) == 1 && form.template != key+"=#" {
				cell = withUnique(cell, shapes.P(key, value))
				continue
			}
			if templates[place] > 1 && form.template != key+"=#" {
				cell = withUnique(cell, shapes.P("name", form.template))
			}
			for _, p := range numbers(field, decimal) {
				cell = withUnique(cell, p)
			}
		}
		cells[i] = cell
	}
	return cells
}

// numbers returns a param for each number in a field. decimal makes 1K 1000.
func numbers(field string, decimal bool) (params []shapes.Param) {
	for _, at := range quantity.FindAllStringIndex(field, -1) {
		x := readQuantity(field[at[0]:at[1]], decimal)
		var axis string
		before := field[:at[0]]
		word := label.FindStringSubmatch(before)
		if key, ok := strings.CutSuffix(before, "="); ok && !strings.ContainsAny(key, "=") {
			axis = key
		} else if word != nil && word[1] != "x" {
			axis = word[1]
		}
		if strings.HasSuffix(before, "=-") {
			axis = strings.TrimSuffix(before, "=-")
			x = -x
		}
		p := shapes.P(cmp.Or(axis, "n"), x)
		if !strings.Contains(p.Value, ".") {
			p.Kind = shapes.Integer
		}
		params = append(params, p)
	}
	return params
}

// readQuantity returns the value of text that matches quantity.
func readQuantity(text string, decimal bool) float64 {
	m := quantity.FindStringSubmatch(text)
	x, _ := strconv.ParseFloat(m[1], 64) // the pattern admits only numbers
	multiple := strings.ToUpper(m[2])
	if multiple == "" {
		return x
	}
	base := 1024.0
	if decimal && m[3] == "" { // 1KB and 1Ki are 1024 in any company
		base = 1000
	}
	return x * math.Pow(base, float64(1+strings.Index("KMG", multiple)))
}

// withUnique adds p under a name that the cell does not have yet.
func withUnique(c shapes.Cell, p shapes.Param) shapes.Cell {
	name := p.Axis
	for n := 2; ; n++ {
		if _, taken := c.Lookup(p.Axis); !taken {
			return append(c, p)
		}
		p.Axis = fmt.Sprint(name, n)
	}
}
