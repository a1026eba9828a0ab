// Package suggest words the errors for names that may be misspelt.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// mostListed is how many known names an error lists.
const mostListed = 16

// Unknown returns the error for a name that is not among known, with the
// nearest known name where one is near enough to be a slip of the hand.
func Unknown(what, name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q: there are none", what, name)
	}
	list := strings.Join(known[:min(len(known), mostListed)], ", ")
	if len(known) > mostListed {
		list += ", ..."
	}
	if near, ok := nearest(name, known); ok {
		return fmt.Errorf("unknown %s %q: did you mean %q? (known: %s)", what, name, near, list)
	}
	return fmt.Errorf("unknown %s %q (known: %s)", what, name, list)
}

// nearest returns the known name that name most likely misspells.
func nearest(name string, known []string) (string, bool) {
	var best string
	// A slip changes two letters, or a third of a long name.
	least := max(2, len(name)/3) + 1
	for _, k := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(k))
		if distance < least {
			best, least = k, distance
		}
	}
	return best, best != ""
}

// A NoMatchError is a flag whose pattern matches none of some names.
type NoMatchError struct {
	Flag    string
	Pattern string
	Names   []string // such as "sort/kind=radix"
}

// NoMatch returns a [*NoMatchError].
func NoMatch(flag, pattern string, names []string) error {
	return &NoMatchError{flag, pattern, names}
}

// Error offers the word in the names that the pattern may misspell.
func (e *NoMatchError) Error() string {
	text := fmt.Sprintf("%s %q matches nothing", e.Flag, e.Pattern)
	if len(e.Names) == 0 {
		return text
	}
	var words []string
	for _, name := range e.Names {
		words = append(words, strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '=' })...)
	}
	if near, ok := nearest(e.Pattern, words); ok && near != e.Pattern {
		text += fmt.Sprintf(": did you mean %q?", near)
	}
	return fmt.Sprintf("%s (names are like %q)", text, e.Names[0])
}
