package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// privatePaths returns a function that takes the user's folders out of a text,
// because people post their records.
func (l *lab) privatePaths() func(string) string {
	here, _ := os.Getwd() // a folder that is unknown is not in the record either
	home, _ := os.UserHomeDir()
	var copies *regexp.Regexp
	if l.workspace != nil {
		copies = l.workspace.Folders()
	}
	return hiding(copies, [][2]string{{here, "."}, {home, "~"}})
}

// hiding drops whatever copies matches, then puts each folder's stand-in in its place.
func hiding(copies *regexp.Regexp, standIns [][2]string) func(string) string {
	type rule struct {
		path     string
		whole    *regexp.Regexp
		template string
	}
	var rules []rule
	for _, s := range standIns {
		resolved, _ := filepath.EvalSymlinks(s[0])
		for _, path := range []string{s[0], resolved, filepath.ToSlash(s[0])} {
			if path = filepath.Clean(path); path != filepath.Dir(path) {
				whole := regexp.MustCompile(`(^|[^\w.~-])` + regexp.QuoteMeta(path) + `($|[^\w.-]|\.\s|\.$)`)
				rules = append(rules, rule{path, whole, "${1}" + s[1] + "${2}"})
			}
		}
	}
	return func(text string) string {
		if copies != nil {
			text = copies.ReplaceAllString(text, "")
		}
		for _, r := range rules {
			// One match may use up the character that the next starts with.
			for strings.Contains(text, r.path) && r.whole.MatchString(text) {
				text = r.whole.ReplaceAllString(text, r.template)
			}
		}
		return text
	}
}
