package redact

import (
	"regexp"
	"slices"
)

// Nothing tells a secret from other text, so every value is withheld unless it is
// listed here.
var (
	// harmlessVariables choose how Go builds and runs code, from a fixed vocabulary.
	harmlessVariables = []string{
		"CGO_ENABLED", "GO386", "GOAMD64", "GOARCH", "GOARM", "GOARM64", "GODEBUG", "GOEXPERIMENT", "GOFIPS140", "GOGC",
		"GOMAXPROCS", "GOMEMLIMIT", "GOMIPS", "GOMIPS64", "GOOS", "GOPPC64", "GORISCV64", "GOTOOLCHAIN", "GOWORK",
	}
	// harmlessFlags take the names of things in the user's source, or a fixed vocabulary.
	harmlessFlags = []string{
		"bench", "buildmode", "compiler", "covermode", "coverpkg", "linkmode", "mod", "modfile", "overlay", "pgo", "run",
		"skip", "spectre", "tags",
	}
	// toolFlags take a list of flags for the compiler, the assembler or the linker.
	toolFlags = []string{"asmflags", "gccgoflags", "gcflags", "ldflags"}
	// plainWords are harmless as the value of anything.
	plainWords = []string{"", "true", "false", "on", "off", "auto", "none", "all", "gcc", "g++", "clang", "clang++"}
)

var (
	// plainNumber has too few significant digits to be a key, and perhaps a unit.
	plainNumber = regexp.MustCompile(`^-?(\d{1,5}0{0,9}|\d{1,3}\.\d{1,3})(%|x|[nuµm]?s|[mh]|[kKMGT]i?B?|B)?$`)
	// plainFlag is a flag's name that could not be mistaken for a token that starts with a dash.
	plainFlag = regexp.MustCompile(`^--?([A-Z]\d?|[a-z]{1,16}([._-][a-z]{1,16}){0,3})$`)
	// namedValue splits NAME=value and -name=value.
	namedValue = regexp.MustCompile(`(?s)^(-{0,2}[A-Za-z_][\w./-]*)=(.*)$`)
	// packagePattern is what may come before the first flag in -gcflags=all=-N.
	packagePattern = regexp.MustCompile(`^[\w.][\w./-]*=`)
)

func isPlain(value string) bool {
	return slices.Contains(plainWords, value) || plainNumber.MatchString(value)
}
