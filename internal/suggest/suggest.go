// Package suggest words the errors for names that may be misspelt.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns the error for a name that is not among known, with the
// nearest known name where one is near enough to be a slip of the hand.
func Unknown(what, name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q: there are none", what, name)
	}
	const mostListed = 16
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
	best, least := "", max(2, len(name)/3)+1
	for _, k := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(k))
		if distance < least {
			best, least = k, distance
		}
	}
	return best, best != ""
}

// NoMatch returns the error for a flag whose pattern matches none of some names,
// such as "sort/kind=radix", with the word in them that it may misspell.
func NoMatch(flag, pattern string, names []string) error {
	var words []string
	for _, name := range names {
		words = append(words, strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '=' })...)
	}
	if near, ok := nearest(pattern, words); ok {
		return fmt.Errorf("%s %q matches nothing: did you mean %q? (names are like %q)", flag, pattern, near, names[0])
	}
	return fmt.Errorf("%s %q matches nothing (names are like %q)", flag, pattern, names[0])
}
