// Package redact keeps secrets and private paths out of what abbench writes,
// because people post their records and reports.
package redact

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/abbench/abbench/runner/internal/compile"
)

const (
	// placeholder, with a number, stands for a value that is withheld. Each value has
	// its own number, so that sides that differ are still seen to differ.
	placeholder = "REDACTED"
	// shortestEcho is the length below which a value is not sought in other text,
	// where it would match by chance.
	shortestEcho = 4
	// shortestToken is the length from which a value is sought even inside words and names.
	shortestToken = 8
)

// Secrets withholds the values of flags and variables. It remembers them, so that
// it can also take them out of text that repeats them. The zero value is ready for use.
type Secrets struct {
	withheld []string
	public   []string
}

// Publish declares texts that are shown whatever happens, such as a commit's hash.
// A flag that holds a part of one does not make that part a secret elsewhere.
func (s *Secrets) Publish(texts ...string) { s.public = append(s.public, texts...) }

// Variable returns a variable's value, or a placeholder unless it is known to be harmless.
func (s *Secrets) Variable(name, value string) string {
	switch {
	case slices.Contains(harmlessVariables, name):
		return value
	case name == "GOFLAGS":
		return s.flagList(value)
	}
	return s.value(value)
}

// Variables is [Secrets.Variable] for NAME=value words.
func (s *Secrets) Variables(words []string) []string {
	var shown []string
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		shown = append(shown, name+"="+s.Variable(name, value))
	}
	return shown
}

// Flag returns the value of a flag such as "-ldflags", less what is not known to be harmless.
func (s *Secrets) Flag(flag, value string) string {
	name := compile.FlagName(flag)
	switch {
	case slices.Contains(harmlessFlags, name):
		return value
	case slices.Contains(toolFlags, name):
		pattern := packagePattern.FindString(value)
		if !strings.HasPrefix(value[len(pattern):], "-") {
			return s.value(value)
		}
		return pattern + s.flagList(value[len(pattern):])
	case name == "X":
		return s.assignment(value)
	}
	return s.value(value)
}

// Flags is [Secrets.Flag] for the words of a command line.
func (s *Secrets) Flags(words []string) []string {
	var shown []string
	var open string // the word before, if this one may be its value
	for _, word := range words {
		parts := namedValue.FindStringSubmatch(word)
		isFlag := strings.HasPrefix(word, "-")
		switch {
		case slices.Contains(toolFlags, compile.FlagName(open)):
			word = s.Flag(open, word)
			open = ""
		case isFlag && parts != nil:
			word = parts[1] + "=" + s.Flag(parts[1], parts[2])
			open = ""
		case plainFlag.MatchString(word) || isFlag && open == "":
			open = word
		default:
			word = s.Flag(open, word)
			open = ""
		}
		shown = append(shown, word)
	}
	return shown
}

// flagList redacts flags that are written in one string.
func (s *Secrets) flagList(list string) string {
	words := compile.SplitQuoted(list)
	// A quote that is left in a word may have been meant to hold several together.
	if slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word, `'"`) }) {
		return s.value(list)
	}
	shown := s.Flags(words)
	if slices.Equal(shown, words) {
		return list
	}
	for i, word := range shown {
		if strings.ContainsAny(word, " \t\n") {
			shown[i] = shellquote.Join(word)
		}
	}
	return strings.Join(shown, " ")
}

// assignment redacts the argument of the linker's -X.
func (s *Secrets) assignment(word string) string {
	symbol, value, ok := strings.Cut(word, "=")
	if !ok || !strings.Contains(symbol, ".") {
		return s.value(word)
	}
	return symbol + "=" + s.value(value)
}

func (s *Secrets) value(value string) string {
	if isPlain(value) {
		return value
	}
	if !slices.Contains(s.withheld, value) {
		s.withheld = append(s.withheld, value)
	}
	return placeholder + strconv.Itoa(slices.Index(s.withheld, value)+1)
}

// Name takes the long withheld values out of a name. A short one, such as "fast",
// is more likely to be there by chance than to be a secret.
func (s *Secrets) Name(name string) string { return s.replace(name, shortestToken) }

// Output takes the withheld values out of what a worker or a tool wrote.
func (s *Secrets) Output(text string) string { return s.replace(text, shortestEcho) }

// An echo is one way in which a withheld value may turn up in other text.
type echo struct {
	text    string
	standIn string
}

func (s *Secrets) replace(text string, shortest int) string {
	var echoes []echo
	for _, value := range s.withheld {
		for _, form := range append(forms(value), clippedForms(value, text)...) {
			isPublic := slices.ContainsFunc(s.public, func(p string) bool { return strings.Contains(p, form) })
			if len(form) >= shortest && !isPublic && !isPlain(form) && strings.Contains(text, form) {
				echoes = append(echoes, echo{form, s.value(value)})
			}
		}
	}
	// One value may be a part of another.
	slices.SortStableFunc(echoes, func(a, b echo) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, e := range echoes {
		if len(e.text) >= shortestToken {
			text = strings.ReplaceAll(text, e.text, e.standIn)
		} else {
			text = replaceWhole(text, `\W`, e.text, `\W`, e.standIn)
		}
	}
	return text
}

// clippedForms returns the starts of a value with which lines of text were cut short.
func clippedForms(value, text string) []string {
	var starts []string
	for line := range strings.Lines(text) {
		kept, isClipped := strings.CutSuffix(strings.TrimSuffix(line, "\n"), "...")
		for n := min(len(value), len(kept)); isClipped && n >= shortestEcho; n-- {
			if strings.HasSuffix(kept, value[:n]) {
				starts = append(starts, value[:n])
				break
			}
		}
	}
	return starts
}

// longRun is a part of a value that could be a token by itself.
var longRun = regexp.MustCompile(`[\w+-]{16,}`)

// forms returns the ways in which a program may repeat a value: whole, escaped, as
// the name of a sub-benchmark, or only the part that matters.
func forms(value string) []string {
	quoted := strconv.Quote(value)
	all := []string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value), strings.ReplaceAll(value, " ", "_")}
	if address, err := url.Parse(value); err == nil {
		password, _ := address.User.Password()
		all = append(all, password)
	}
	for _, word := range strings.Fields(value) {
		if _, assigned, ok := strings.Cut(word, "="); ok {
			all = append(all, strings.Trim(assigned, `'"`))
		}
	}
	return append(all, longRun.FindAllString(value, -1)...)
}
