package discover

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/abbench/abbench/shapes"
)

var (
	// quantity is a number, perhaps with a unit of size, that ends a word.
	quantity = regexp.MustCompile(`(\d+(?:\.\d+)?(?:e\+?\d+)?)(?:([kKMG])(i?[bB]?)|B)?`)
	// label is the word before a number.
	label = regexp.MustCompile(`(\pL+)[-_=:]?$`)
)

// fields splits a name below its first level, at slashes and commas.
func fields(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == ',' })[1:]
}

// A reading is one field of a name: its numbers, and the text around them.
type reading struct {
	place    int
	template string
}

func readingOf(place int, field string) reading {
	if strings.HasPrefix(field, "#") {
		return reading{place, field} // package testing's number for a repeated name
	}
	return reading{place, quantity.ReplaceAllString(field, "#")}
}

// readParams finds the axes in the names of one benchmark's leaves. A number is
// an axis if it has a key, or if it varies within the same surrounding text. The
// rest of a name becomes text params, which keep different curves apart.
func readParams(names []string) []shapes.Cell {
	spellings := map[reading]map[string]bool{}
	templates := map[int]int{} // by place
	decimal := false
	for _, name := range names {
		for place, field := range fields(name) {
			r := readingOf(place, field)
			if spellings[r] == nil {
				spellings[r] = map[string]bool{}
				templates[place]++
			}
			spellings[r][field] = true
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
			r := readingOf(place, field)
			key, value, keyed := strings.Cut(field, "=")
			if !keyed {
				key, value = "name", field
			}
			if len(spellings[r]) == 1 && r.template != key+"=#" {
				cell = withUnique(cell, shapes.P(key, value))
				continue
			}
			if templates[place] > 1 && r.template != key+"=#" {
				cell = withUnique(cell, shapes.P("name", r.template))
			}
			for _, p := range numbers(field, decimal) {
				cell = withUnique(cell, p)
			}
		}
		cells[i] = cell
	}
	return cells
}

func numbers(field string, decimal bool) (params []shapes.Param) {
	for _, at := range quantity.FindAllStringSubmatchIndex(field, -1) {
		x, _ := strconv.ParseFloat(field[at[2]:at[3]], 64) // the pattern admits only numbers
		if at[4] >= 0 {
			base := 1024.0
			if decimal && at[6] == at[7] {
				base = 1000
			}
			for range 1 + strings.Index("KMG", strings.ToUpper(field[at[4]:at[5]])) {
				x *= base
			}
		}
		var axis string
		before := field[:at[0]]
		if key, ok := strings.CutSuffix(before, "="); ok && !strings.ContainsAny(key, "=") {
			axis = key
		} else if m := label.FindStringSubmatch(before); m != nil && m[1] != "x" {
			axis = m[1]
		}
		if strings.HasSuffix(before, "=-") {
			axis, x = strings.TrimSuffix(before, "=-"), -x
		}
		p := shapes.P(cmp.Or(axis, "n"), x)
		if !strings.Contains(p.Value, ".") {
			p.Kind = shapes.Integer
		}
		params = append(params, p)
	}
	return params
}

// withUnique adds p under a name that the cell does not have yet.
func withUnique(c shapes.Cell, p shapes.Param) shapes.Cell {
	for name, n := p.Axis, 2; ; n++ {
		if _, taken := c.Lookup(p.Axis); !taken {
			return append(c, p)
		}
		p.Axis = fmt.Sprint(name, n)
	}
}
