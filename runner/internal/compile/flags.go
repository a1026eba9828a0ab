package compile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A flagUse says what becomes of one of `go test`'s flags in GOFLAGS or among a
// side's flags.
type flagUse int

const (
	// forBuild flags go to the go command. That is the rule for any flag not listed.
	forBuild flagUse = iota
	// forTests flags go to the test binary, as -test.NAME.
	forTests
	// dropped flags concern what `go test` itself prints, writes or runs.
	dropped
)

// A goFlag describes a flag of `go test`.
type goFlag struct {
	use      flagUse
	hasValue bool
}

// goFlags follows `go help build` and `go help testflag`.
var goFlags = map[string]goFlag{
	"asmflags":      {hasValue: true},
	"buildmode":     {hasValue: true},
	"compiler":      {hasValue: true},
	"covermode":     {hasValue: true},
	"coverpkg":      {hasValue: true},
	"gccgoflags":    {hasValue: true},
	"gcflags":       {hasValue: true},
	"installsuffix": {hasValue: true},
	"ldflags":       {hasValue: true},
	"mod":           {hasValue: true},
	"modfile":       {hasValue: true},
	"overlay":       {hasValue: true},
	"p":             {hasValue: true},
	"pgo":           {hasValue: true},
	"pkgdir":        {hasValue: true},
	"tags":          {hasValue: true},
	"toolexec":      {hasValue: true},

	"artifacts":            {use: forTests},
	"bench":                {use: forTests, hasValue: true},
	"benchmem":             {use: forTests},
	"benchtime":            {use: forTests, hasValue: true},
	"blockprofile":         {use: forTests, hasValue: true},
	"blockprofilerate":     {use: forTests, hasValue: true},
	"count":                {use: forTests, hasValue: true},
	"coverprofile":         {use: forTests, hasValue: true},
	"cpu":                  {use: forTests, hasValue: true},
	"cpuprofile":           {use: forTests, hasValue: true},
	"failfast":             {use: forTests},
	"fullpath":             {use: forTests},
	"fuzz":                 {use: forTests, hasValue: true},
	"fuzzminimizetime":     {use: forTests, hasValue: true},
	"fuzztime":             {use: forTests, hasValue: true},
	"list":                 {use: forTests, hasValue: true},
	"memprofile":           {use: forTests, hasValue: true},
	"memprofilerate":       {use: forTests, hasValue: true},
	"mutexprofile":         {use: forTests, hasValue: true},
	"mutexprofilefraction": {use: forTests, hasValue: true},
	"outputdir":            {use: forTests, hasValue: true},
	"parallel":             {use: forTests, hasValue: true},
	"run":                  {use: forTests, hasValue: true},
	"short":                {use: forTests},
	"shuffle":              {use: forTests, hasValue: true},
	"skip":                 {use: forTests, hasValue: true},
	"timeout":              {use: forTests, hasValue: true},
	"trace":                {use: forTests, hasValue: true},
	"v":                    {use: forTests},

	"c":    {use: dropped},
	"exec": {use: dropped, hasValue: true},
	"json": {use: dropped},
	"n":    {use: dropped},
	"o":    {use: dropped, hasValue: true},
	"vet":  {use: dropped, hasValue: true},
	"work": {use: dropped},
	"x":    {use: dropped},
}

// A flag is one flag with its value, however it was spelled.
type flag struct {
	name string
	// suffix is "=" and the value, or empty.
	suffix string
}

func (f flag) String() string { return "-" + f.name + f.suffix }

func (f flag) value() string { return strings.TrimPrefix(f.suffix, "=") }

// nextFlag reads the flag that words start with, and returns the words after it.
func nextFlag(words []string) (f flag, rest []string, ok bool) {
	body := strings.TrimPrefix(strings.TrimPrefix(words[0], "-"), "-")
	if body == words[0] || body == "" {
		return flag{}, words, false
	}
	name, _, _ := strings.Cut(body, "=")
	f = flag{name: name, suffix: body[len(name):]}
	short := strings.TrimPrefix(name, "test.")
	if goFlags[short].use == forTests {
		f.name = short
	}
	rest = words[1:]
	if goFlags[f.name].hasValue && f.suffix == "" && len(rest) > 0 {
		f.suffix = "=" + rest[0]
		rest = rest[1:]
	}
	return f, rest, true
}

// TestFlags turns flags as `go test` takes them into flags as its binary does:
// -short becomes -test.short. A package's own flags stay as they are, and so does
// all that follows -args or "--".
func TestFlags(words []string) []string {
	var args []string
	for len(words) > 0 {
		f, rest, ok := nextFlag(words)
		switch {
		case words[0] == "--":
			return append(args, words...)
		case f.name == "args":
			return append(args, rest...)
		case ok && goFlags[f.name].use == forTests:
			args = append(args, "-test."+f.name+f.suffix)
			words = rest
		default:
			args = append(args, words[0])
			words = words[1:]
		}
	}
	return args
}

// FlagName returns the name in a word such as -tags=a, --short or -test.count=2, and
// "" if the word is no flag.
func FlagName(word string) string {
	f, _, _ := nextFlag([]string{word})
	return f.name
}

// JoinValues makes one word of each of the go command's flags and its value, so that
// "-tags", "a" becomes "-tags=a". Other words stay as they are.
func JoinValues(words []string) []string {
	var joined []string
	for len(words) > 0 {
		f, rest, ok := nextFlag(words)
		if !ok {
			joined = append(joined, words[0])
			words = words[1:]
			continue
		}
		joined = append(joined, f.String())
		words = rest
	}
	return joined
}

// AllFlags returns the side's flags from GOFLAGS and then the given ones, a word each.
func (t *Tree) AllFlags() []string { return t.flags.words() }

// A flagList holds flags in the order given. The last of a repeated flag holds.
type flagList []flag

func parseFlags(words []string) (flagList, error) {
	var flags flagList
	for len(words) > 0 {
		f, rest, ok := nextFlag(words)
		if !ok {
			return nil, fmt.Errorf("%q is not a build flag", words[0])
		}
		if goFlags[f.name].hasValue && f.suffix == "" {
			return nil, fmt.Errorf("the flag %s needs a value", f)
		}
		flags = append(flags, f)
		words = rest
	}
	return flags, nil
}

// explainUnknownFlag replaces the usage of `go list`, which the user never ran.
func explainUnknownFlag(err error) error {
	complaint, _, _ := strings.Cut(err.Error(), "\n")
	name, isUnknown := strings.CutPrefix(complaint, "flag provided but not defined: ")
	if !isUnknown {
		return err
	}
	return fmt.Errorf("%s is no flag of the go command. A flag that your tests define goes after --, for all sides", name)
}

// lookUp returns a flag's value, and whether the flag is there.
func (l flagList) lookUp(name string) (string, bool) {
	for _, f := range slices.Backward(l) {
		if f.name == name {
			return f.value(), true
		}
	}
	return "", false
}

// with returns the list with a value in place of any that the flag has.
func (l flagList) with(name, value string) flagList {
	others := slices.DeleteFunc(slices.Clone(l), func(f flag) bool { return f.name == name })
	return append(others, flag{name: name, suffix: "=" + value})
}

// only returns the flags that have one use.
func (l flagList) only(use flagUse) flagList {
	return slices.DeleteFunc(slices.Clone(l), func(f flag) bool { return goFlags[f.name].use != use })
}

func (l flagList) words() []string {
	var words []string
	for _, f := range l {
		words = append(words, f.String())
	}
	return words
}

// quotedWord is a word by the go command's rule for GOFLAGS and -toolexec: quotes
// count only around a whole word, and there are no escapes.
var quotedWord = regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`)

// SplitQuoted splits a list of flags as the go command does.
func SplitQuoted(text string) []string {
	var words []string
	for _, m := range quotedWord.FindAllStringSubmatch(text, -1) {
		words = append(words, m[1]+m[2]+m[3])
	}
	return words
}

func joinQuoted(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		switch {
		case word != "" && !strings.ContainsAny(word, " \t\r\n"):
		case strings.Contains(word, `"`):
			quoted[i] = "'" + word + "'"
		default:
			quoted[i] = `"` + word + `"`
		}
	}
	return strings.Join(quoted, " ")
}
