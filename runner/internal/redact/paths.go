package redact

import (
	"path/filepath"
	"regexp"
	"strings"
)

// Paths takes the user's folders out of text.
type Paths struct {
	// Temporary, if set, matches the folders that hold copies of the user's. A copy
	// lies at its original's whole path below one of them.
	Temporary *regexp.Regexp
	// Work is written as "." and Home as "~".
	Work string
	Home string
}

// Hide returns text without the folders.
func (p Paths) Hide(text string) string {
	if p.Temporary != nil {
		text = p.Temporary.ReplaceAllString(text, "")
	}
	text = hideFolder(text, p.Work, ".")
	return hideFolder(text, p.Home, "~")
}

func hideFolder(text, folder, standIn string) string {
	if !strings.ContainsAny(text, `/\`) {
		return text
	}
	resolved, _ := filepath.EvalSymlinks(folder) // a folder that is gone has no other name
	for _, path := range []string{filepath.Clean(folder), filepath.Clean(resolved), filepath.ToSlash(filepath.Clean(folder))} {
		isRoot := filepath.Clean(path) == filepath.Dir(path)
		if !isRoot {
			text = replaceWhole(text, `[^\w.~-]`, path, `[^\w.-]|\.\s|\.$`, standIn)
		}
	}
	return text
}

// replaceWhole replaces old where it stands between the patterns before and after,
// or the ends of the text.
func replaceWhole(text, before, old, after, standIn string) string {
	if !strings.Contains(text, old) {
		return text
	}
	whole := regexp.MustCompile(`(^|` + before + `)` + regexp.QuoteMeta(old) + `($|` + after + `)`)
	template := "${1}" + standIn + "${2}"
	// One match may use up the character that the next starts with, hence a second pass.
	return whole.ReplaceAllString(whole.ReplaceAllString(text, template), template)
}
